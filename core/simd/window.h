// A few rows of eight floats, held in registers, from which each lane takes its own. Where the
// lanes of a look-up lie close together, that is several times faster than loading for each.
#pragma once

#include <stddef.h>

#include "core/simd/block.h"

// Four lanes are as quickly served one by one.
enum { HAS_WINDOWS = LANES > 4, WINDOW_WIDTH = 8, WINDOW_ROWS = LANES / 4 };

typedef struct {
    Floats halves[2];
    bool is_one_vector;
} Window;

// `rows` is a constant: 2, or WINDOW_ROWS. The stride is in floats.
LANES_INLINE Window load_window(const float *top_left, ptrdiff_t stride, int rows) {
    Window window = {.is_one_vector = rows * WINDOW_WIDTH <= LANES};
    UNROLLED for (int i = 0; i < 2 - window.is_one_vector; i++) {
#if LANES == 16
        const float *upper = top_left + 2 * i * stride;
        window.halves[i] = (Floats)_mm512_inserti64x4(
            _mm512_castsi256_si512(_mm256_loadu_si256((const void *)upper)),
            _mm256_loadu_si256((const void *)(upper + stride)), 1);
#else
        window.halves[i] = load_floats(top_left + i * stride);
#endif
    }
    return window;
}

// Each index is row * WINDOW_WIDTH + column. One that lies outside gives some other float.
LANES_INLINE Floats window_choose(const Window *window, Ints index) {
    const Floats *halves = window->halves;
#if LANES == 16
    if (window->is_one_vector)
        return lanes_choose(halves[0], index);
    return _mm512_permutex2var_ps(halves[0], (__m512i)index, halves[1]);
#else
    const Ints column = LANES == 8 ? index : index & (LANES - 1);
    return lanes_select(ints_less(index, splat_int(LANES)), lanes_choose(halves[0], column),
                        lanes_choose(halves[1], column));
#endif
}

// For a picture that is too large for the cache, and is read at more rows than the CPU can follow.
LANES_INLINE void prefetch_rows(const float *first, ptrdiff_t stride, int rows) {
    UNROLLED for (int y = 0; y < rows; y++) {
        __builtin_prefetch(first + y * stride);
    }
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

// Whether the wanted lanes' offsets from a window's corner, and so many floats from each, lie in
// it.
LANES_INLINE bool fit_in_window(Ints offsets, Mask wanted, int count) {
    const Ints greatest = splat_int((WINDOW_ROWS - 1) << 16 | (WINDOW_WIDTH - count));
    return !any(wanted & ~ints_equal(halves_min(offsets, greatest), offsets));
}
