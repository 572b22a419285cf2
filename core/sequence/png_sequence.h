// Rendering a selection to PNG files: one picture, or a numbered sequence.
#pragma once

#include "core/sequence/frame_loop.h"
#include "core/sequence/name_pattern.h"

typedef struct {
    bool resume, clean, force; // as the options of those names
} ReplacePolicy;

// Does all that must come before drawing. It proves that the folder can be written and that nothing
// of value would be lost, then takes the frames that can be kept out of the selection, and counts
// in `removed` the files that `clean` removes. A refusal changes no file.
bool png_sequence_prepare(Selection *selection, const NamePattern *pattern, ReplacePolicy policy,
                          Ticker ticker, size_t *removed, Error *error);

bool png_sequence_render(const Selection *selection, const NamePattern *pattern, bool small,
                         Ticker ticker, Error *error);
