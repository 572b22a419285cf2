// Makes a type of effect from GLSL.
#pragma once

#include "core/shader/glsl/glsl.h"
#include "core/shader/shader.h"

// Fills in all of the shader that follows from its text, which must be in the shader's arena.
bool glsl_shader_build(Shader *shader, Glsl *glsl, Error *error);
