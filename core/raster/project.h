// Moving vertices between spaces, a vector at a time.
#pragma once

#include "core/raster/geometry.h"
#include "core/simd/lanes_math.h"

// An Affine in single precision: row i gives part i of the result.
typedef struct {
    float rows[3][4];
} Matrix;

LANES_INLINE Matrix matrix_from(const Affine *map) {
    return (Matrix){{{map->x.x, map->y.x, map->z.x, map->origin.x},
                     {map->x.y, map->y.y, map->z.y, map->origin.y},
                     {map->x.z, map->y.z, map->z.z, map->origin.z}}};
}

LANES_INLINE Floats3 matrix_apply(const Matrix *m, Floats3 p) {
    return (Floats3){dot_uniform(p, m->rows[0]) + m->rows[0][3],
                     dot_uniform(p, m->rows[1]) + m->rows[1][3],
                     dot_uniform(p, m->rows[2]) + m->rows[2][3]};
}

LANES_INLINE Floats3 load_vectors(float *const parts[3], int first) {
    return (Floats3){load_floats(parts[0] + first), load_floats(parts[1] + first),
                     load_floats(parts[2] + first)};
}

// Stores one slot of each of the LANES vertices from `first` on.
LANES_INLINE void store_vertex_slots(const Geometry *geometry, const Draw *draw, int first,
                                     int slot, const Ints words[4]) {
    const size_t stride = style_vertex_slots(draw->style);
    scatter_rows((Row *)geometry_vertex(geometry, draw->first_slot + first * stride + slot), stride,
                 words);
}

// `values` is read in whole fours.
LANES_INLINE void store_varyings(const Geometry *geometry, const Draw *draw, int first,
                                 const Floats *values) {
    for (int slot = 1; slot < style_vertex_slots(draw->style); slot++, values += 4) {
        const Ints words[4] = {(Ints)values[0], (Ints)values[1], (Ints)values[2], (Ints)values[3]};
        store_vertex_slots(geometry, draw, first, slot, words);
    }
}
