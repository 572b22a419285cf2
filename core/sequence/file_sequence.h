// Rendering a selection to PNG or EXR files: one picture, or a numbered sequence.
#pragma once

#include "core/sequence/sequence_scan.h"

// The caller sets the first group, and zeroes the rest.
typedef struct {
    Selection *selection;
    const NamePattern *pattern;
    bool resume, clean, force, small; // as the options of those names

    OverwriteCheck check;
    FileVersion *approved; // for each selected frame
} FileSequence;

// Does all that must come before drawing, and changes no file. It proves that the folder can be
// written and that nothing would be lost. To resume, it takes finished frames out of the selection.
bool file_sequence_prepare(FileSequence *sequence, Ticker ticker, Error *error);

bool file_sequence_render(FileSequence *sequence, Ticker ticker, Error *error);

// With `clean`, removes our frames outside the scene's range. For after a successful render.
bool file_sequence_clean(FileSequence *sequence, size_t *removed, Error *error);

// Call it after a failure too.
void file_sequence_free(FileSequence *sequence);
