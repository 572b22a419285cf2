// Keeps a diff from writing over what it reads.
#pragma once

#include "core/diff/diff.h"

// Each path is NULL if it was not asked for.
typedef struct {
    const char *heat_folder, *html, *junit;
    bool update, clean;
} DiffOutputs;

// Fails if a report or heat map would replace an input or land among the compared pictures, or if
// an update would replace or remove one of ACTUAL's own files. It needs the pairs, not verdicts.
bool guard_inputs(const Diff *diff, const DiffOutputs *outputs, Error *error);
