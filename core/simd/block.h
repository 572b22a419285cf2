// A block is the pixels that share a vector: 4x4, 4x2 or 2x2. Each four lanes are a quad, the 2x2
// pixels within which derivatives are taken, so that those need only the cheapest shuffles.
#pragma once

#include "core/simd/gather.h"
#include "core/simd/lanes.h"

#define BLOCK_WIDTH (LANES == 4 ? 2 : 4)
#define BLOCK_HEIGHT (LANES / BLOCK_WIDTH)

// A lane's pixel, from the block's top left. Quads, and the pixels in each, go row by row.
#define LANE_COLUMN(i) (((i)&1) | ((i) >> 1 & 2))
#define LANE_ROW(i) (((i) >> 1 & 1) | ((i) >> 2 & 2))
#define BLOCK_X LANE_COLUMN(LANE_NUMBERS)
#define BLOCK_Y LANE_ROW(LANE_NUMBERS)

// Sources for REORDERED.
#define QUAD_CORNER(i) ((i) & ~3)
#define QUAD_RIGHT(i) (QUAD_CORNER(i) + 1)
#define QUAD_BELOW(i) (QUAD_CORNER(i) + 2)
#define QUAD_OPPOSITE(i) (QUAD_CORNER(i) + 3)
#define OTHER_COLUMN(i) ((i) ^ 1)
#define OTHER_ROW(i) ((i) ^ 2)
#define OTHER_QUAD_COLUMN(i) ((i) ^ 4 % LANES)
#define OTHER_QUAD_ROW(i) ((i) ^ 8 % LANES)
#define ROW_BY_ROW(i) (LANES == 4 ? (i) : ((i) & ~6) | ((i)&2) << 1 | ((i)&4) >> 1)
#define REORDERED(values, source) LANES_SHUFFLE((Ints)(values), (Ints)(values), source)

// The change from each quad's top left pixel. In the top right lane that is the step along x, and
// in the bottom left lane the step along y.
LANES_INLINE Floats quad_steps(Floats values) {
    return values - (Floats)REORDERED(values, QUAD_CORNER);
}

// The greater of those two lanes, in all four.
LANES_INLINE Floats quad_longer_step(Floats lengths) {
    return lanes_max((Floats)REORDERED(lengths, QUAD_RIGHT),
                     (Floats)REORDERED(lengths, QUAD_BELOW));
}

LANES_INLINE Ints quad_min(Ints values) {
    values = ints_min(values, REORDERED(values, OTHER_COLUMN));
    return ints_min(values, REORDERED(values, OTHER_ROW));
}

// The lanes of the quads in which any is set.
LANES_INLINE Mask whole_quads(Mask mask) {
    const unsigned pairs = mask_bits(mask) | mask_bits(mask) >> 1;
    return mask_from_bits(((pairs | pairs >> 2) & 0x1111) * 15);
}

// In all lanes.
LANES_INLINE Ints block_min(Ints values) {
    values = quad_min(values);
    values = LANES > 4 ? ints_min(values, REORDERED(values, OTHER_QUAD_COLUMN)) : values;
    return LANES > 8 ? ints_min(values, REORDERED(values, OTHER_QUAD_ROW)) : values;
}

// Stores a block of 4-byte pixels into rows that are `stride` bytes apart.
LANES_INLINE void store_block(void *top_left, size_t stride, Ints pixels) {
#if BLOCK_WIDTH == 4
    store_strided(top_left, stride, REORDERED(pixels, ROW_BY_ROW));
#else
    memcpy(top_left, &pixels, 8);
    memcpy((char *)top_left + stride, (char *)&pixels + 8, 8);
#endif
}
