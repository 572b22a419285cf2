// The sampler's look-up in one level of a float texture.
#pragma once

#include "core/simd/gather.h"
#include "core/simd/wide_block.h"
#include "core/texture/texels.h"

#define sample_float_level LANES_NAME(sample_float_level)
void sample_float_level(const Texture *texture, int level, const Floats2 *at, VectorSet set,
                        Channels channels, LevelWeights weights, Texels *texels);

// Pictures are mostly read a texel to a pixel. This tells whether the RGBA texels with these
// indices lie as the lanes' pixels do, either way up.
LANES_INLINE bool is_block(const TextureLevel *level, Ints index, WideBlock *block) {
    const Ints below = index - index[0] - BLOCK_X, rows = BLOCK_Y * level->stride;
    const bool top_down = all(ints_equal(below, rows));
    *block =
        (WideBlock){(Row *)level->floats + index[0], top_down ? level->stride : -level->stride};
    return top_down || all(ints_equal(below, -rows));
}

// The texels with these indices, which count along the level's rows. One channel reads as
// (r, r, r, 1).
LANES_INLINE Texels load_float_texels(const TextureLevel *level, TextureFormat format, Ints index) {
    RowPlaces places;
    Ints words[4];
    WideBlock block;
    if (format == TEXTURE_RGBA_FLOAT && is_block(level, index, &block)) {
        load_wide_block(block, words);
    } else {
        place_rows(&places, index, format == TEXTURE_R_FLOAT ? sizeof(float) : sizeof(float[4]));
        gather_rows(level->floats, &places, 1, words);
    }
    const Floats red = (Floats)words[0];
    return format == TEXTURE_R_FLOAT
               ? (Texels){{red, red, red, splat(1)}}
               : (Texels){{red, (Floats)words[1], (Floats)words[2], (Floats)words[3]}};
}
