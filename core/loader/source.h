// What scene_load is asked to load.
#pragma once

#include "core/base/error.h"

typedef struct {
    const char *path; // "-" for standard input
    const char *text; // if not NULL, stands in for the contents of `path`

    int override_count;
    const char *const *overrides; // PATH=VALUE, applied in order

    // If not NULL, loading goes on after an input error, and every error is passed here.
    void (*report)(void *context, const Error *error);
    void *report_context;

    // If not NULL, is told of each file that is read, whether or not loading then succeeds.
    void (*saw_input)(void *context, const char *path);
    void *input_context;

    // An effect parameter file is checked too. It gives a Scene that has only its inputs and notes.
    bool may_be_effect;

    const struct EffectRegistry *effects; // NULL for the built-in ones
} SceneSource;
