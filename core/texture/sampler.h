// Texture look-ups by OpenGL's rules, for the vectors in a set.
#pragma once

#include "core/texture/texels.h"

// With mipmaps, each quad's differences choose the level.
#define sample_at LANES_NAME(sample_at)
void sample_at(const Texture *texture, const Floats2 *at, VectorSet set, Channels channels,
               Texels *texels);

// At the given levels of detail, or without them at the first level. `offsets`, unless NULL, shift
// each look-up by texels of the level that it reads.
#define sample_at_levels LANES_NAME(sample_at_levels)
void sample_at_levels(const Texture *texture, const Floats2 *at, const Floats *lods,
                      const Floats2 *offsets, VectorSet set, Channels channels, Texels *texels);
