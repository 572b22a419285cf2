// What a texture look-up gives.
#pragma once

#include "core/simd/batch.h"
#include "core/simd/lanes_math.h"
#include "core/texture/texture.h"

// The channels that a look-up computes. It leaves the others as they are.
typedef enum { RED = 1, RED_GREEN = 3, RGB = 7, ALPHA = 8, RGBA = 15 } Channels;

typedef struct {
    Floats channel[4];
} Texels;

// A level's share of each look-up, or NULL for all of it.
typedef struct {
    const Floats *values;
    VectorSet begun; // the vectors that hold another level's share already
} LevelWeights;

// A coordinate from 0 to 1. NaN gives 0.
LANES_INLINE Floats wrap_coordinate(Floats x, TextureWrap wrap) {
    if (wrap == WRAP_REPEAT)
        return positive(fract(x));
    return saturate(wrap == WRAP_CLAMP ? x : 1 - lanes_abs(2 * fract(0.5f * x) - 1));
}
