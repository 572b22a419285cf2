// Chooses the clusters that are likely to hide others, and draws them into a coarse depth buffer.
#pragma once

#include "core/raster/coarse_depth.h"

// A pass's draws, and the footprints of their clusters.
typedef struct {
    const View *view;
    const Draw *draws;
    int draw_count;
    int64_t triangle_count;
    size_t *first_cluster; // for each draw, and one more for the end
    Footprint *footprints;
} ViewedClusters;

// Leaves `coarse` all zeros if nothing is worth drawing.
bool occluders_draw(CoarseDepth *coarse, const ViewedClusters *clusters, Error *error);
