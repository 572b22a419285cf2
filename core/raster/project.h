// Projects vertices, a vector at a time, and stores them with their varyings.
#pragma once

#include "core/raster/geometry.h"
#include "core/simd/gather.h"
#include "core/simd/matrix.h"

// Component c of vector i is the LANES floats at components[c] + i * stride.
typedef struct {
    const float *components[4];
    size_t stride;
} VertexArray;

LANES_INLINE Floats load_component(const VertexArray *array, int vector, int c) {
    return load_floats(array->components[c] + vector * array->stride);
}

LANES_INLINE Floats3 load_vector3(const VertexArray *array, int vector) {
    return (Floats3){load_component(array, vector, 0), load_component(array, vector, 1),
                     load_component(array, vector, 2)};
}

// Fills in all but the varyings of `vectors` times LANES vertices, from the draw's vertex `first`.
void LANES_NAME(project_vertices)(const BinnedGeometry *geometry, const Draw *draw,
                                  const VertexArray *positions, int first, int vectors);

// Stores one slot of each of the LANES vertices from `first` on.
LANES_INLINE void store_vertex_slots(const BinnedGeometry *geometry, const Draw *draw, int first,
                                     int slot, const Ints words[4]) {
    scatter_rows((Row *)geometry_vertex(geometry, draw_vertex_slot(draw, first) + slot),
                 draw_vertex_slots(draw), words);
}

// Varying i is values[places[i]]. `places` is read in whole groups.
LANES_INLINE void store_varyings(const BinnedGeometry *geometry, const Draw *draw, int first,
                                 const Floats *values, const uint8_t *places) {
    for (int group = 0; group < key_groups(draw->key); group++, places += VARYING_GROUP) {
        const Ints words[4] = {(Ints)values[places[0]], (Ints)values[places[1]],
                               (Ints)values[places[2]], (Ints)values[places[3]]};
        store_vertex_slots(geometry, draw, first, 1 + group, words);
    }
}
