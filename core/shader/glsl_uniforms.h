// Joins what the compiler reports of a shader's uniforms with the comments that follow them.
#pragma once

#include "core/shader/glsl/glsl.h"
#include "core/shader/shader.h"

// Fills in the uniforms of shader->inputs: the user's in the order of the text, and then ours.
bool glsl_uniforms_collect(Shader *shader, const Glsl *glsl, Error *error);
