// Gives a snapshot's objects their shaders.
#pragma once

#include "core/render/snapshot.h"

// Each plane in view costs a texture, and a mirror also a pass. A frame may have this many of each.
enum { MAX_PLANES = 64 };

// Which objects share a shader depends only on their poses, so it holds while a snapshot is still.
bool shaders_choose(Snapshot *snapshot, double time, Error *error);

// The pointers may be NULL, and what they point to is not read until the shader runs.
bool shader_prepare(Snapshot *snapshot, Shader *shader, const Reflection *reflection,
                    const Shore *shore, Error *error);
