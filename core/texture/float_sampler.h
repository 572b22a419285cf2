// The sampler's look-up in one level of a float texture.
#pragma once

#include "core/texture/texels.h"

// With `weights`, the look-ups are multiplied by those and added to the texels.
#define sample_float_level LANES_NAME(sample_float_level)
void sample_float_level(const Texture *texture, int level, const Floats2 *at, VectorSet set,
                        Channels channels, const Floats *weights, Texels *texels);

// A coordinate from 0 to 1. NaN gives 0.
LANES_INLINE Floats wrap_coordinate(Floats x, TextureWrap wrap) {
    if (wrap == WRAP_REPEAT)
        return positive(fract(x));
    return saturate(wrap == WRAP_CLAMP ? x : 1 - lanes_abs(2 * fract(0.5f * x) - 1));
}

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
