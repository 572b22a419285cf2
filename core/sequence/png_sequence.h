// Rendering a selection to PNG files: one picture, or a numbered sequence.
#pragma once

#include "core/sequence/sequence_scan.h"

// The caller sets the first group, and zeroes the rest.
typedef struct {
    Selection *selection;
    const NamePattern *pattern;
    bool resume, clean, force, small; // as the options of those names

    OverwriteCheck check;
    FileVersion *approved; // for each selected frame
} PngSequence;

// Does all that must come before drawing, and changes no file. It proves that the folder can be
// written and that nothing would be lost. To resume, it takes finished frames out of the selection.
bool png_sequence_prepare(PngSequence *sequence, Ticker ticker, Error *error);

bool png_sequence_render(PngSequence *sequence, Ticker ticker, Error *error);

// With `clean`, removes our frames outside the scene's range. For after a successful render.
bool png_sequence_clean(PngSequence *sequence, size_t *removed, Error *error);

// Call it after a failure too.
void png_sequence_free(PngSequence *sequence);
