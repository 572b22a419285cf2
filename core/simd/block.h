// A block is the pixels that share a vector, row by row: 4x4, 4x2 or 2x2. It is made of whole
// quads, the 2x2 groups within which texture coordinates are differenced.
#pragma once

#include "core/simd/lanes.h"

#define BLOCK_WIDTH (LANES == 4 ? 2 : 4)
#define BLOCK_HEIGHT (LANES / BLOCK_WIDTH)

// Each lane's pixel, from the block's top left.
#define BLOCK_X (LANE_NUMBERS % BLOCK_WIDTH)
#define BLOCK_Y (LANE_NUMBERS / BLOCK_WIDTH)

#define QUAD_CORNER(i) ((i) & ~(1 | BLOCK_WIDTH))
#define QUAD_RIGHT(i) (QUAD_CORNER(i) + 1)
#define QUAD_BELOW(i) (QUAD_CORNER(i) + BLOCK_WIDTH)
#define OTHER_COLUMN(i) ((i) ^ 1)
#define OTHER_ROW(i) ((i) ^ BLOCK_WIDTH)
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

// Stores a block of 4-byte pixels into rows that are `stride` bytes apart.
LANES_INLINE void store_block(void *top_left, size_t stride, Ints pixels) {
#if BLOCK_WIDTH == 4
    store_strided(top_left, stride, pixels);
#else
    memcpy(top_left, &pixels, 8);
    memcpy((char *)top_left + stride, (char *)&pixels + 8, 8);
#endif
}
