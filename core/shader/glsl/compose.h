// Makes one compilable stage of a user's GLSL, whichever version and player it was written for.
#pragma once

#include "core/compiler/spirv/interface.h"
#include "core/shader/glsl/glsl.h"
#include "core/shader/text/listing.h"

// Both stages are fragment shaders to the compiler, as one file holds the code of both.
bool glsl_compose(const Glsl *glsl, ShaderStage stage, Listing *listing, Error *error);
