// Reading a .shader file, and what its SubShader says of itself.
#pragma once

#include "core/os/sources.h"
#include "core/unity/shaderlab/shaderlab.h"

// `path` may be that of a built-in file. `digest` gains the text.
bool lab_file_read(ShaderLab *lab, const char *path, Arena *arena, Sources *sources, Digest *digest,
                   Error *error);

// The one that Unity's built-in render pipeline would take on a desktop. A later one is never taken
// in its place, since that would look different.
const LabSubShader *lab_subshader(const ShaderLab *lab, Error *error);

// The number of a Queue tag, such as "Transparent+1", which may be NULL; or -1 if it has none.
int lab_queue(const char *tag);
