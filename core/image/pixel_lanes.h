// Vectors of 8-bit RGBA pixels, one a lane.
#pragma once

#include "core/simd/lanes.h"

typedef Uints Pixels; // red is the lowest byte

LANES_INLINE Pixels pixels_load(const void *from) {
    Pixels pixels;
    memcpy(&pixels, from, sizeof pixels);
    return pixels;
}

LANES_INLINE void pixels_store(void *to, Pixels pixels) {
    memcpy(to, &pixels, sizeof pixels);
}
