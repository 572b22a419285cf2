// The checks on a diff's outputs that come before any comparing.
#pragma once

#include "core/diff/diff.h"

// Each path is NULL if it was not asked for.
typedef struct {
    const char *heat_folder, *html, *junit;
    bool update, clean, force;
} DiffOutputs;

// Fails if a report or heat map would replace an input, break the overwrite rule or land among the
// compared pictures, or if an update would replace or remove one of ACTUAL's own files. It needs
// the pairs, not verdicts.
bool guard_outputs(const Diff *diff, const DiffOutputs *outputs, Error *error);
