// Draws triangles into a tile's visibility buffer.
#pragma once

#include "core/raster/visibility_buffer.h"

// Consecutive triangles of one pipeline.
typedef struct {
    PipelineKey key;
    int32_t first_id, last_id;
    BlockRegion region; // that they may touch
} TriangleRun;

// For an empty tile, and triangles of which the first has a plain colour. If the first to touch the
// tile is of that pipeline and covers all of it, this draws it outside any run, so that its colour
// can serve as the tile's background, and returns the number of triangles up to it. Otherwise 0.
int LANES_NAME(visibility_draw_backdrop)(VisibilityBuffer *tile, const int32_t *ids, int count);

// Both draw the run that begins the `count` triangles, and return its length. A layer's run also
// ends before a triangle that overlaps it. Unless `depth_tested`, it takes hidden samples too.
int LANES_NAME(visibility_draw_opaque)(VisibilityBuffer *tile, const int32_t *ids, int count,
                                       TriangleRun *run);
int LANES_NAME(visibility_draw_layer)(VisibilityBuffer *tile, const int32_t *ids, int count,
                                      bool depth_tested, TriangleRun *run);
