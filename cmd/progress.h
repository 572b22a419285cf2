// Progress on standard error: a bar on a terminal, plain lines elsewhere, nothing with --quiet.
#pragma once

#include "cmd/options.h"
#include "core/sequence/frame_loop.h"

typedef struct {
    const char *verb;
    size_t total, done; // frames
    bool quiet, on_terminal;
    double started, shown; // seconds on the monotonic clock
    int shown_percent;
} Progress;

// `verb` is such as "rendering". The ticker may be advanced from any thread.
Ticker progress_start(Progress *progress, const Arguments *arguments, const char *verb,
                      size_t total);

// Clears the bar, and gives the seconds since the start. Call it after a failure too.
double progress_finish(Progress *progress);
