// Where on the screen a cluster of triangles may be, and how near.
#pragma once

#include "core/mesh/mesh.h"
#include "core/raster/view.h"

// Occlusion is worked out in square cells of this many pixels.
enum { CELL_SIDE = 16 };

// All zeros is that of a cluster which cannot be seen.
typedef struct {
    uint16_t left, top, right, bottom; // cells; `right` and `bottom` are the first beyond it
    float nearest;                     // no fragment has a greater depth
} Footprint;

static inline int footprint_cells(Footprint footprint) {
    return (footprint.right - footprint.left) * (footprint.bottom - footprint.top);
}

// For `count` clusters of one mesh. They allow for the rounding of vertices in single precision.
void footprints_find(Footprint *footprints, const ClusterBounds *clusters, int count,
                     const View *view, const Affine *to_world);
