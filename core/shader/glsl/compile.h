// From a user's GLSL to SPIR-V.
#pragma once

#include "core/compiler/spirv/interface.h"
#include "core/shader/glsl/glsl.h"

// Adds the code, without its comments, to `digest`.
bool glsl_compile(Glsl *glsl, ShaderStage stage, Bytes *spirv, Digest *digest, Error *error);
