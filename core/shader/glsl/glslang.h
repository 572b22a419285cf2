// Runs glslang, which turns GLSL and HLSL into SPIR-V. No other file knows of it.
#pragma once

#include "core/shader/glsl/glslang_log.h"

#define HLSL_ENTRY_POINT RESERVED_PREFIX "main"

typedef enum {
    GLSLANG_GLSL, // a fragment stage
    GLSLANG_HLSL_VERTEX,
    GLSLANG_HLSL_FRAGMENT,
    GLSLANG_PREPROCESS_HLSL, // gives text, with each line at its old number
} GlslangJob;

// Does the job, unless the cache has the answer. A fault in the text is an ERROR_INPUT with the
// user's file and line, or else with `name`.
bool glslang_run(GlslangJob job, const Listing *listing, const char *name, Bytes *output,
                 Rejection *rejection, Error *error);
