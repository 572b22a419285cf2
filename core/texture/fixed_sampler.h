// The sampler's look-up in one level of a 16-bit texture.
#pragma once

#include "core/texture/texels.h"

#define sample_fixed_level LANES_NAME(sample_fixed_level)
void sample_fixed_level(const Texture *texture, int level, const Floats2 *at, VectorSet set,
                        Channels channels, LevelWeights weights, Texels *texels);
