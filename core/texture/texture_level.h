// One mipmap level of a texture, in memory.
#pragma once

#include <stddef.h>
#include <stdint.h>

// RGBA at 16 bits, less 32768: signed, so that one multiply-add instruction weighs two texels.
typedef struct {
    int16_t channel[4];
} Texel;

enum { TEXEL_BIAS = 32768, TEXTURE_MAX_LEVELS = 15 };

// At 16 bits, texel (x, y), with y = 0 at the bottom, is texels[(y + 1) * stride + x + 1]. A border
// one texel wide holds what lies beyond each edge (the far side when repeating, else the edge
// again), so a bilinear look-up never wraps.
//
// Float texels have no border, so a copy of a Texture may read them with another wrap and filter.
typedef struct {
    int width, height;
    int stride; // texels from one row to the next
    union {
        Texel *texels;
        float *floats;
    };
} TextureLevel;

// Texel (0, y). The border's rows are -1 and `height`.
static inline Texel *texture_row(const TextureLevel *level, int y) {
    return level->texels + (size_t)(y + 1) * level->stride + 1;
}
