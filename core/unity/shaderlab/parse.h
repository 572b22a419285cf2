// Reads ShaderLab.
#pragma once

#include "core/unity/shaderlab/shaderlab.h"

// All of the result is in the arena, but `path`, which must last as long. A failure names the file
// and the line.
bool shaderlab_parse(ShaderLab *lab, const char *text, const char *path, Arena *arena,
                     Error *error);

// Only the name after `Shader`. NULL if the text does not begin so.
const char *shaderlab_name(const char *text, Arena *arena, Error *error);
