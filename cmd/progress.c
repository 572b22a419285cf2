// Showing progress.
#include "cmd/progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int terminal_columns(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

static void show_bar(const Progress *progress, int percent) {
    static const char full[] = "####################";
    enum { BAR = sizeof full - 1 };
    const double rate = (double)progress->done / (progress->shown - progress->started);
    const long left = lround((double)(progress->total - progress->done) / rate);
    char line[160];
    snprintf(line, sizeof line, "%s [%-*.*s] %3d%%  %zu/%zu  %.1f frames/s  %ld:%02ld left",
             progress->verb, BAR, percent * BAR / 100, full, percent, progress->done,
             progress->total, rate, left / 60, left % 60);
    // A line that wrapped could not be drawn over.
    fprintf(stderr, "\r%.*s\033[K", terminal_columns() - 1, line);
}

// A log gets a line for each tenth of a quick job, and for each hundredth of a slow one.
static bool line_is_due(const Progress *progress, int percent, double waited) {
    return percent / 10 > progress->shown_percent / 10 ||
           (percent > progress->shown_percent && waited >= 5);
}

static void advance(void *context) {
    Progress *progress = context;
    flockfile(stderr);
    const int percent = (int)(100 * ++progress->done / progress->total);
    const double now = seconds_now(), waited = now - progress->shown;
    if (progress->on_terminal ? waited >= 0.1 || progress->done == 1
                              : line_is_due(progress, percent, waited)) {
        progress->shown = now;
        progress->shown_percent = percent;
        if (progress->on_terminal)
            show_bar(progress, percent);
        else
            fprintf(stderr, "%s: %d%% (%zu of %zu)\n", progress->verb, percent, progress->done,
                    progress->total);
    }
    funlockfile(stderr);
}

Ticker progress_start(Progress *progress, const Arguments *arguments, const char *verb,
                      size_t total) {
    const double now = seconds_now();
    *progress = (Progress){.verb = verb,
                           .total = total,
                           .quiet = option_given(arguments, &option_quiet) || total == 0,
                           .on_terminal = isatty(STDERR_FILENO),
                           .started = now,
                           .shown = now};
    return (Ticker){progress->quiet ? NULL : advance, progress};
}

double progress_finish(Progress *progress) {
    if (progress->on_terminal && progress->done > 0)
        fputs("\r\033[K", stderr);
    return seconds_now() - progress->started;
}
