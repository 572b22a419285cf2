// Telling a shader's file from other files.
#pragma once

#include "core/base/error.h"

// By its name alone: .glsl, .frag or .fs, in any letter case.
bool shader_file_is_glsl(const char *path);

// Whether it is GLSL, or is JSON with "renderpass". A file that cannot be read is not the latter.
bool shader_file_is_shader(const char *path);

// For a shader's file: whether it is a picture shader, and not a surface shader. It runs no tool.
bool shader_file_draws_pictures(const char *path, bool *draws_pictures, Error *error);
