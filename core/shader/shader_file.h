// Telling a shader's file from other files.
#pragma once

#include <stdbool.h>

// By its name alone: .glsl, .frag or .fs, in any letter case.
bool shader_file_is_glsl(const char *path);

// Whether it is GLSL, or is JSON with "renderpass". A file that cannot be read is not the latter.
bool shader_file_is_shader(const char *path);
