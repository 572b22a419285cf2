// Runs glslang, which turns GLSL and HLSL into SPIR-V. No other file knows of it.
#pragma once

#include "core/shader/glsl/glslang_log.h"

// Compiles a GLSL fragment stage, unless the cache has the answer. A fault in the text is an
// ERROR_INPUT with the user's file and line, or else with `name`.
bool glslang_compile(const Listing *listing, const char *name, Bytes *spirv, Rejection *rejection,
                     Error *error);
