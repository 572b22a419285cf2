// A vector of triangles on the screen: their corners, areas and bounds.
#pragma once

#include "core/raster/geometry.h"
#include "core/simd/gather.h"
#include "core/simd/lanes_math.h"

typedef struct {
    RowPlaces places[3]; // of the vertices
    Ints x[3], y[3], outside[3];
    Floats depth[3];
} ScreenTriangles;

// The pixels that have a sample within the bounding box, inclusive.
typedef struct {
    Ints left, top, right, bottom;
} PixelBounds;

LANES_INLINE void load_screen_triangles(ScreenTriangles *t, const BinnedGeometry *geometry,
                                        const Ints slots[3]) {
    UNROLLED for (int i = 0; i < 3; i++) {
        Ints words[4];
        place_rows(&t->places[i], slots[i], sizeof(Slot));
        gather_rows(geometry->vertices.items, &t->places[i], 1, words);
        t->x[i] = words[0];
        t->y[i] = words[1];
        t->depth[i] = (Floats)words[2];
        t->outside[i] = words[3];
    }
}

// Twice the area in square subpixels, positive if clockwise, and always of the exact sign. The
// sides are below 2^23, so in floats the result is within 2^23 of the truth; where that leaves
// doubt, the truth fits 32 bits, and wrapping integer arithmetic gives it.
LANES_INLINE Floats triangle_areas(const ScreenTriangles *t) {
    const Ints ax = t->x[1] - t->x[0], ay = t->y[1] - t->y[0];
    const Ints bx = t->x[2] - t->x[0], by = t->y[2] - t->y[0];
    const Floats estimate = to_floats(ax) * to_floats(by) - to_floats(bx) * to_floats(ay);
    const Ints wrapped = (Ints)((Uints)ax * (Uints)by - (Uints)bx * (Uints)ay);
    return lanes_select(less(lanes_abs(estimate), splat(0x1p30f)), to_floats(wrapped), estimate);
}

LANES_INLINE Ints first_pixel(const Ints at[3], const SamplePattern *samples) {
    const Ints least = ints_min(ints_min(at[0], at[1]), at[2]);
    return ints_max((least + (SUBPIXELS - 1 - samples->most)) >> SUBPIXEL_BITS, splat_int(0));
}

LANES_INLINE Ints last_pixel(const Ints at[3], const SamplePattern *samples, int side) {
    const Ints most = ints_max(ints_max(at[0], at[1]), at[2]);
    return ints_min((most - samples->least) >> SUBPIXEL_BITS, splat_int(side - 1));
}

// Appends an item to the lists from `first` to `last`, leaving room for a vector after it, or
// returns false. Most triangles are in one or two; writing the second regardless spares a branch.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define APPEND_TO_LISTS(lists, first, last, item, error)                                           \
    for (int i_ = (first), last_ = (last); i_ <= last_; i_ += 2) {                                 \
        __typeof__(lists) one_ = &(lists)[i_], other_ = one_ + (i_ < last_);                       \
        if (!list_reserve(one_, one_->count + LANES, error) ||                                     \
            !list_reserve(other_, other_->count + LANES, error))                                   \
            return false;                                                                          \
        const size_t count_ = one_->count, other_count_ = other_->count;                           \
        one_->items[count_] = other_->items[other_count_] = (item);                                \
        one_->count = count_ + 1;                                                                  \
        other_->count = other_count_ + 1;                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

LANES_INLINE PixelBounds triangle_bounds(const ScreenTriangles *t, const View *view) {
    return (PixelBounds){first_pixel(t->x, view->samples), first_pixel(t->y, view->samples),
                         last_pixel(t->x, view->samples, view->width),
                         last_pixel(t->y, view->samples, view->height)};
}
