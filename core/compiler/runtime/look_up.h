// A shader's texture functions, in terms of the sampler.
#pragma once

#include "core/compiler/runtime/abi.h"

// Environment's `look_up`. `textures` are TextureBindings.
#define look_up_texture LANES_NAME(look_up_texture)
void look_up_texture(const void *textures, uint32_t kind, unsigned channels, uint32_t vectors,
                     Lookup *lookup);
