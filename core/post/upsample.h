// Bilinear enlargement of a grid by a factor of 2^shift, a row at a time. The edges extend.
#pragma once

#include "core/math/vector.h"
#include "core/post/framebuffer.h"
#include "core/simd/gather.h"
#include "core/simd/lanes_math.h"

// The grid between its rows, at row y of the enlargement. `scratch` has room for a row with
// margins.
LANES_INLINE const float *upsample_row(const Grid *grid, int y, int shift, float *scratch) {
    if (shift == 0)
        return grid_row(grid, y);
    const double place = scalar_clamp((y + 0.5) / (1 << shift) - 0.5, 0, grid->height - 1);
    const int above = (int)place, below = int_min(above + 1, grid->height - 1);
    float *row = scratch + GRID_MARGIN;
    for (int x = 0; x < grid->width; x += LANES)
        store_floats(row + x, mix(load_floats(grid_row(grid, above) + x),
                                  load_floats(grid_row(grid, below) + x), splat(place - above)));
    row[-1] = row[0];
    row[grid->width] = row[grid->width - 1];
    return row;
}

// The enlargement's columns from x on, out of such a row.
LANES_INLINE Floats upsample_columns(const float *row, int x, int shift) {
    if (shift == 0)
        return load_floats(row + x);
    // In half pixels, from the centre of the first cell.
    const Ints place = 2 * (x + LANE_NUMBERS) + 1 - (1 << shift);
    const int first = (2 * x + 1 - (1 << shift)) >> (shift + 1);
    const Ints left = (place >> (shift + 1)) - first;
    const Floats weight = to_floats(place & ((2 << shift) - 1)) * (0.5f / (1 << shift));
    return mix(lanes_choose(load_floats(row + first), left),
               lanes_choose(load_floats(row + first + 1), left), weight);
}
