// Moves a block (block.h) of 16-byte pixels, such as RGBA floats, to and from a picture. It goes as
// four parts, each a vector of whole pixels that lie side by side, in place of a row for each lane.
#pragma once

#include <stddef.h>

#include "core/simd/block.h"
#include "core/simd/gather.h"

typedef struct {
    Row *top_left;
    ptrdiff_t down; // pixels from one row to the next
} WideBlock;

#define PART_PIXELS (LANES / 4)

LANES_INLINE Row *part_start(WideBlock block, int k) {
    return block.top_left + k * PART_PIXELS / BLOCK_WIDTH * block.down +
           k * PART_PIXELS % BLOCK_WIDTH;
}

// For each word of part k, the value in the lane of its pixel.
LANES_INLINE Floats spread_over_part(Floats values, int k) {
#define OWNER(i) ROW_BY_ROW(k *PART_PIXELS + (i) / 4)
    return lanes_choose(values, (Ints){EACH_LANE(OWNER)});
}

// From the four parts to word c of every lane's pixel in v[c].
LANES_INLINE void unpack_parts(Ints v[4]) {
#define FROM_PARTS(i) (ROW_BY_ROW(i) % PART_PIXELS * 4 + ROW_BY_ROW(i) / PART_PIXELS)
    transpose_rows(v);
    UNROLLED for (int c = 0; c < 4; c++) {
        v[c] = REORDERED(v[c], FROM_PARTS);
    }
}

// A tile has more rows than the CPU can follow at once, so this asks for the same block of the next
// tile. That need not exist.
LANES_INLINE void prefetch_next_tile(WideBlock block) {
    enum { TILE_BYTES = 32 * sizeof(Row) };
    UNROLLED for (int row = 0; row < BLOCK_HEIGHT; row++) {
        __builtin_prefetch((const char *)(block.top_left + row * block.down) + TILE_BYTES, 0, 2);
    }
}

LANES_INLINE void load_wide_block(WideBlock block, Ints words[4]) {
    prefetch_next_tile(block);
    UNROLLED for (int k = 0; k < 4; k++) {
        words[k] = load_ints(part_start(block, k));
    }
    unpack_parts(words);
}

LANES_INLINE void store_wide_block(WideBlock block, const Ints words[4]) {
#define TO_PARTS(i) ROW_BY_ROW((i) % 4 * PART_PIXELS + (i) / 4)
    Ints parts[4];
    UNROLLED for (int c = 0; c < 4; c++) {
        parts[c] = REORDERED(words[c], TO_PARTS);
    }
    transpose_rows(parts);
    prefetch_next_tile(block);
    UNROLLED for (int k = 0; k < 4; k++) {
        store_ints(part_start(block, k), parts[k]);
    }
}
