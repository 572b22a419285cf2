// ShaderLab's render state as the renderer's.
//
// A picture's alpha is its coverage, so that a flipbook can be laid over anything. An opaque pass
// therefore leaves 1 there, and blending that gives alpha no factors of its own covers by as much
// as it hides.
#pragma once

#include "core/unity/draw/unity_shader.h"

// Fails, with the file and line, for a value that is not valid or not supported.
bool unity_state(const UnityPass *pass, const Shader *shader, const void *settings,
                 RenderState *state, Error *error);
