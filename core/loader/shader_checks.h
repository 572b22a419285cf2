// What can be known of a shader's effect only where it is used.
#pragma once

#include "core/loader/effect.h"

// That each channel that it or its buffers read has something, and that an exact loop can close.
// `node` is where the scene uses it. Any other effect passes.
bool shader_check_use(Loader *loader, const Node *node, const Effect *effect, PipelineRole role);
