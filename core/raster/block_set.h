// A tile's blocks, numbered row by row, and sets of them.
#pragma once

#include "core/raster/setup.h"
#include "core/simd/block.h"

#define TILE_COLUMNS (TILE_SIDE / BLOCK_WIDTH)
#define TILE_ROWS (TILE_SIDE / BLOCK_HEIGHT)
#define TILE_BLOCKS (TILE_COLUMNS * TILE_ROWS)

// A strip is LANES consecutive blocks, so that a vector can hold one value for each.
#define TILE_STRIPS (TILE_BLOCKS / LANES)

typedef struct {
    uint64_t words[TILE_BLOCKS / 64];
} BlockSet;

LANES_INLINE void add_strip(BlockSet *set, unsigned strip, Mask blocks) {
    set->words[strip * LANES / 64] |= (uint64_t)mask_bits(blocks) << strip * LANES % 64;
}

LANES_INLINE bool block_set_is_empty(BlockSet set) {
    uint64_t bits = 0;
    UNROLLED for (int i = 0; i < TILE_BLOCKS / 64; i++) {
        bits |= set.words[i];
    }
    return bits == 0;
}

// Bit i of `columns` is column i.
LANES_INLINE BlockSet blocks_in_columns(BlockSet set, unsigned columns) {
    const uint64_t first_column = UINT64_MAX / ((1U << TILE_COLUMNS) - 1);
    UNROLLED for (int i = 0; i < TILE_BLOCKS / 64; i++) {
        set.words[i] &= first_column * columns;
    }
    return set;
}

// `break` does not leave this loop.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH_BLOCK(block, set)                                                                 \
    for (unsigned block##_word = 0, block; block##_word < TILE_BLOCKS / 64; block##_word++)        \
        for (uint64_t block##_left = (set).words[block##_word];                                    \
             block##_left && (block = 64 * block##_word + __builtin_ctzll(block##_left), true);    \
             block##_left &= block##_left - 1)
// NOLINTEND(bugprone-macro-parentheses)

// The blocks where some columns and some rows cross: bit i is column i, and bit 16 + i is row i.
typedef uint32_t BlockRegion;

// Inclusive.
typedef struct {
    unsigned left, right, top, bottom;
} BlockBox;

// From the sides of a box, which are unsigned scalars or vectors.
#define BLOCK_REGION(left, right, top, bottom)                                                     \
    (((2U << (right)) - (1U << (left))) | ((2U << (bottom)) - (1U << (top))) << 16)

LANES_INLINE Mask strip_in_region(unsigned strip, BlockRegion region) {
    const unsigned first = strip * LANES;
    const Uints columns = (Uints)(1 << LANE_NUMBERS % TILE_COLUMNS) << first % TILE_COLUMNS;
    const Uints rows = (Uints)(1 << 16 << LANE_NUMBERS / TILE_COLUMNS) << first / TILE_COLUMNS;
    return ints_equal((Ints)((columns | rows) & ~region), splat_int(0));
}
