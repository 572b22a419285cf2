// Runs glslang, which turns GLSL and HLSL into SPIR-V. No other file knows of it.
#pragma once

#include "core/shader/text/listing.h"

// Why a listing did not compile, for a caller that can try another.
typedef struct {
    size_t line;          // of the listing, from 1; 0 if it is not known
    bool wrong_arguments; // a function was called with types that it does not take
} Rejection;

// Compiles a GLSL fragment stage, unless the cache has the answer. A fault in the text is an
// ERROR_INPUT with the user's file and line, or else with `name`.
bool glslang_compile(const Listing *listing, const char *name, Bytes *spirv, Rejection *rejection,
                     Error *error);
