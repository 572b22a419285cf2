// The eroded map, in which one look-up proves a fragment lit.
//
// It has for each texel the greatest distance at which even the widest cone (shadow_filter.h) holds
// no texel. Between texels that distance is the least of some planes, so interpolating never makes
// it greater. Nearly every fragment reads it, so it is kept small: a distance is a 16-bit code, and
// a word has those of an even row and of the row below.
#pragma once

#include "core/lighting/shadow.h"
#include "core/simd/lanes_math.h"

// So many to a texel's width, or in perspective up to twice that. The map's far end has the last.
enum { CODES_A_TEXEL = 4, FIRST_CODE = INT16_MIN, LAST_CODE = INT16_MAX };

// Whatever is nearer than FIRST_CODE gets that. A cone that meets it says nothing, and rises by no
// more than this within a texel.
enum { LEAST_TRUE_CODE = FIRST_CODE + 2 * 2 * CODES_A_TEXEL * SHADOW_LEAST_SLOPE };

// The least bias of a cone. Codes are rounded down, by less than this.
#define CODE_BIAS (2 * SHADOW_SLOPE_BIAS * SHADOW_LEAST_SLOPE * CODES_A_TEXEL)

// How many codes a distance lies beyond the far end. In perspective that follows a float's bits,
// which rise ever more slowly, so that interpolating codes is as safe as interpolating distances.
LANES_INLINE Floats codes_beyond(Floats distance, float far, float zoom, bool perspective) {
    const float scale = CODES_A_TEXEL * zoom;
    if (!perspective)
        return (distance - far) * scale;
    return to_floats((Ints)positive(distance) - (Ints)splat(far)) * (0x1p-23f * scale);
}
