// The sampler's look-up in one level of a float texture.
#pragma once

#include "core/texture/texels.h"

#define sample_float_level LANES_NAME(sample_float_level)
void sample_float_level(const Texture *texture, int level, const Floats2 *at, VectorSet set,
                        Channels channels, LevelWeights weights, Texels *texels);

// The texels with these indices, which count along the level's rows. One channel reads as
// (r, r, r, 1).
LANES_INLINE Texels load_float_texels(const TextureLevel *level, TextureFormat format, Ints index) {
    RowPlaces places;
    Ints words[4];
    place_rows(&places, index, format == TEXTURE_R_FLOAT ? sizeof(float) : sizeof(float[4]));
    gather_rows(level->floats, &places, 1, words);
    const Floats red = (Floats)words[0];
    return format == TEXTURE_R_FLOAT
               ? (Texels){{red, red, red, splat(1)}}
               : (Texels){{red, (Floats)words[1], (Floats)words[2], (Floats)words[3]}};
}
