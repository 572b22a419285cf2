// For each cell of the picture, a depth that all its samples are sure to reach once some occluders
// have been drawn.
#pragma once

#include "core/raster/footprint.h"
#include "core/raster/geometry.h"

typedef struct {
    int columns, rows;
    float *depths; // -INFINITY where nothing is sure

    LIST(struct ScreenEdge) edges; // working memory: a hash set
} CoarseDepth;

// Release it with coarse_depth_free, after a failure too.
bool coarse_depth_create(CoarseDepth *coarse, const View *view, Error *error);
void coarse_depth_free(CoarseDepth *coarse);

// Adds the binned triangles of one occluder. Those that share an edge can cover a cell together.
bool coarse_depth_add(CoarseDepth *coarse, const BinnedGeometry *occluder, Error *error);

bool coarse_depth_hides(const CoarseDepth *coarse, Footprint footprint);
