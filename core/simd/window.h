// A few rows of eight words, held in registers, from which each lane takes its own. Where the
// lanes of a look-up lie close together, that is several times faster than loading for each.
#pragma once

#include <stddef.h>

#include "core/simd/block.h"
#include "core/simd/gather.h"

// Four lanes are as quickly served one by one.
enum { HAS_WINDOWS = LANES > 4, WINDOW_WIDTH = 8, WINDOW_ROWS = LANES / 4 };

// The first or the second vector of a window.
LANES_INLINE Floats load_window_half(const void *top_left, ptrdiff_t stride, int half) {
#if LANES == 16
    const float *upper = (const float *)top_left + 2 * half * stride;
    return (Floats)_mm512_inserti64x4(
        _mm512_castsi256_si512(_mm256_loadu_si256((const void *)upper)),
        _mm256_loadu_si256((const void *)(upper + stride)), 1);
#else
    return load_floats((const float *)top_left + half * stride);
#endif
}

LANES_INLINE Floats choose_from_halves(Floats first, Floats second, Ints index) {
#if LANES == 16
    return _mm512_permutex2var_ps(first, (__m512i)index, second);
#else
    const Ints column = LANES == 8 ? index : index & (LANES - 1);
    return lanes_select(ints_less(index, splat_int(LANES)), lanes_choose(first, column),
                        lanes_choose(second, column));
#endif
}

// As gather_rows: words[i] gets word i from each lane's index on. An index is row * WINDOW_WIDTH +
// column, and one that lies outside gives some other word. The stride is in words.
LANES_INLINE void gather_from_window(const void *top_left, ptrdiff_t stride, Ints index, int count,
                                     Ints *words) {
    const Floats first = load_window_half(top_left, stride, 0);
    const Floats second = load_window_half(top_left, stride, 1);
    UNROLLED for (int i = 0; i < count; i++) {
        words[i] = (Ints)choose_from_halves(first, second, index + i);
    }
}

// For a picture that is too large for the cache, and is read at more rows than the CPU can follow.
LANES_INLINE void prefetch_rows(const void *first, ptrdiff_t stride, int rows) {
    UNROLLED for (int y = 0; y < rows; y++) {
        __builtin_prefetch((const float *)first + y * stride);
    }
}

// ---- Windows of 16-bit values, where a word has one of an even row and the one below it

enum { HALVES_WINDOW_ROWS = LANES == 16 ? 4 : 3 }; // of words

// The 2x2 values whose top left one is at each lane's x and y. A column has its even row's value in
// the low half. A square that leaves the window gives some other values.
LANES_INLINE void gather_squares_from_window(const uint32_t *top_left, ptrdiff_t stride, Ints x,
                                             Ints y, Ints columns[2]) {
#if LANES == 16
#define FIRST_HALF_OF(row) ((row) / 2 * 2 * WINDOW_WIDTH + (row) % 2)
#define HALVES_OF_ROWS(y) (FIRST_HALF_OF((y) + (y) % 2) | FIRST_HALF_OF((y) | 1) << 16)
    enum { NEXT_COLUMN = 2 << 16 | 2 };
    const Ints index = (Ints)lanes_choose((Floats)(Ints){EACH_LANE(HALVES_OF_ROWS)}, y) +
                       (Ints)lanes_choose((Floats)(LANE_NUMBERS * NEXT_COLUMN), x);
    UNROLLED for (int i = 0; i < 2; i++) {
        columns[i] = (Ints)_mm512_permutex2var_epi16(
            (__m512i)load_window_half(top_left, stride, 0), (__m512i)(index + i * NEXT_COLUMN),
            (__m512i)load_window_half(top_left, stride, 1));
    }
#else
    UNROLLED for (int row = 0; row < HALVES_WINDOW_ROWS; row++) {
        const Floats words = (Floats)load_ints(top_left + row * stride);
        const Octets reached = (Octets)join_halves(y >= 2 * row - 1, y >= 2 * row);
        UNROLLED for (int i = 0; i < 2; i++) {
            const Octets own = (Octets)lanes_choose(words, x + i);
            columns[i] = (Ints)(row == 0 ? own : select_octets(reached, own, (Octets)columns[i]));
        }
    }
#endif
}

// ---- Places, with x in the low half of each lane and y in the high; both from 0 to 32,767

// y * stride + x. The stride has the same bounds.
LANES_INLINE Ints index_of_places(Ints places, int stride) {
    return multiply_add_halves(places, splat_int(stride << 16 | 1));
}

// The least x and the least y of the wanted lanes, in all lanes.
LANES_INLINE Ints top_left_of(Ints places, Mask wanted) {
    Ints least = select_ints(wanted, places, splat_int(0x7fff7fff));
    least = halves_min(least, REORDERED(least, OTHER_COLUMN));
    least = halves_min(least, REORDERED(least, OTHER_ROW));
    least = LANES > 4 ? halves_min(least, REORDERED(least, OTHER_QUAD_COLUMN)) : least;
    return LANES > 8 ? halves_min(least, REORDERED(least, OTHER_QUAD_ROW)) : least;
}

// Whether the wanted lanes' offsets from a window's corner, and so many words from each, lie in
// it.
LANES_INLINE bool fit_in_window(Ints offsets, Mask wanted, int count) {
    const Ints greatest = splat_int((WINDOW_ROWS - 1) << 16 | (WINDOW_WIDTH - count));
    return !any(wanted & ~ints_equal(halves_min(offsets, greatest), offsets));
}
