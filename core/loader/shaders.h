// Shader files as effects. Each is compiled once, however often it is named.
#pragma once

#include "core/loader/effect.h"

// The effect that a shader's file stands for: its defaults, and for Shadertoy's JSON the channels
// and buffers that it gives. `common` is the path of GLSL to put before it, or NULL.
const Effect *shader_effect(Loader *loader, const Node *named_at, const char *path,
                            const char *common);

// Keeps the track's samples, if a shader that is drawn reads them.
bool shaders_load_audio(Loader *loader);
