// Equirectangular pictures: +z is in the middle, +x to the right of that, and +y at the top.
#pragma once

#include "core/simd/lanes_math.h"

// The direction may have any length.
LANES_INLINE Floats2 panorama_coordinates(Floats3 d) {
    return (Floats2){0.5f + lanes_atan2(d.x, d.z) * 0.159154943f,
                     0.5f + lanes_atan2(d.y, length2(d.x, d.z)) * 0.318309886f};
}

LANES_INLINE Floats3 panorama_direction(Floats2 at) {
    const Floats longitude = at.x - 0.5f, latitude = 0.5f * (at.y - 0.5f); // turns
    const Floats radius = lanes_sin(latitude + 0.25f);
    return (Floats3){radius * lanes_sin(longitude), lanes_sin(latitude),
                     radius * lanes_sin(longitude + 0.25f)};
}

// A panorama repeats from side to side, but its poles must not meet.
LANES_INLINE Floats2 within_poles(Floats2 at, int height) {
    return (Floats2){at.x, lanes_clamp(at.y, 0.5f / height, 1 - 0.5f / height)};
}
