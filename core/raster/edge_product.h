// The inner loops multiply an edge's slope by a pixel. They take the slope as its lowest byte and
// the rest, and the pixel as itself and 256 times that: one multiply-add of halves is much quicker
// than a 32-bit product.
#pragma once

#include "core/simd/lanes.h"

LANES_INLINE Ints slope_factor(Ints slope) {
    return (Ints)(((Uints)slope & 255) | (Uints)(slope >> 8) << 16);
}

LANES_INLINE Ints pixel_factor(Ints pixel) {
    return pixel | pixel << 24;
}

LANES_INLINE Ints edge_product(Ints slope, Ints pixel) {
    return multiply_add_halves(slope, pixel);
}
