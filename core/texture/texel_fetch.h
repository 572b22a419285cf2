// Texels by their indices, without filtering, from a texture of any format.
#pragma once

#include "core/simd/gather.h"
#include "core/texture/float_sampler.h"

// The indices must lie within the level.
LANES_INLINE Texels load_texels(const Texture *texture, int level, Ints x, Ints y) {
    const TextureLevel *own = &texture->levels[level];
    const Ints index = y * own->stride + x;
    if (texture->format != TEXTURE_RGBA_16)
        return load_float_texels(own, texture->format, index);
    RowPlaces places;
    Ints words[4];
    place_rows(&places, index, sizeof(Texel));
    gather_rows(texture_row(own, 0), &places, 1, words);
    Texels texels;
    UNROLLED for (int c = 0; c < 4; c++) {
        const Ints stored = (c % 2 ? words[c / 2] : (Ints)((Uints)words[c / 2] << 16)) >> 16;
        texels.channel[c] = to_floats(stored + TEXEL_BIAS) / 65535.0f;
    }
    return texels;
}

LANES_INLINE void put_texels(Texels *to, Mask mask, Texels from) {
    UNROLLED for (int c = 0; c < 4; c++) {
        to->channel[c] = lanes_select(mask, from.channel[c], to->channel[c]);
    }
}

// The four texels of a bilinear look-up, from the lower left, in the order of textureGather.
#define GATHER_COLUMN(i) ((i) == 1 || (i) == 2)
#define GATHER_ROW(i) ((i) < 2)

// GLSL's texelFetch, for the vectors in a set. `at` and `levels`, which may be NULL for the first,
// hold the bits of ints. Beyond the edges or the levels it gives zeros.
#define fetch_texels LANES_NAME(fetch_texels)
void fetch_texels(const Texture *texture, const Floats2 *at, const Floats *levels, VectorSet set,
                  Channels channels, Texels *texels);

// GLSL's textureGather. The offset is in whole texels.
#define gather_texels LANES_NAME(gather_texels)
Texels gather_texels(const Texture *texture, Floats2 at, Floats2 offset, int channel);
