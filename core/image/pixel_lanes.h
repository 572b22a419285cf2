// Vectors of 8-bit RGBA pixels, one a lane.
#pragma once

#include "core/base/lanes.h"

// Three views of the same bits. Red is a pixel's lowest byte.
typedef Uints Pixels;
typedef uint16_t PixelHalves __attribute__((vector_size(4 * LANES)));
typedef uint8_t Samples __attribute__((vector_size(4 * LANES)));

LANES_INLINE Pixels pixels_load(const void *from) {
    Pixels pixels;
    memcpy(&pixels, from, sizeof pixels);
    return pixels;
}

LANES_INLINE void pixels_store(void *to, Pixels pixels) {
    memcpy(to, &pixels, sizeof pixels);
}

LANES_INLINE Samples samples_select(Samples mask, Samples if_set, Samples if_clear) {
    return (mask & if_set) | (~mask & if_clear);
}

LANES_INLINE Samples samples_min(Samples a, Samples b) {
    return samples_select((Samples)(a < b), a, b);
}

LANES_INLINE Samples samples_max(Samples a, Samples b) {
    return samples_select((Samples)(a > b), a, b);
}
