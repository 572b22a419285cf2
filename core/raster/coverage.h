// Finds which triangle each sample of a tile sees.
#pragma once

#include "core/raster/setup.h"
#include "core/simd/block.h"

#define TILE_COLUMNS (TILE_SIDE / BLOCK_WIDTH)
#define TILE_ROWS (TILE_SIDE / BLOCK_HEIGHT)
#define TILE_BLOCKS (TILE_COLUMNS * TILE_ROWS)

enum { NO_TRIANGLE = -1 };

// One sample of each pixel in a block.
typedef struct {
    Ints id;
    Floats depth;
} Hits;

// Both arrays are indexed by block * samples + sample, with the blocks row by row.
typedef struct {
    const Slot *triangles; // the band's
    int left, top;         // pixels
    int samples;           // 1 or ROUND_SAMPLES
    const int *sample_x, *sample_y;
    bool has_layer;
    Ints block_x[TILE_COLUMNS], block_y[TILE_ROWS]; // the pixels of each column and row of blocks

    Hits opaque[TILE_BLOCKS * ROUND_SAMPLES];

    // Triangles that blend or discard must be shaded before the next one is drawn over them. Those
    // that do not overlap gather here, so that they too are shaded with full vectors.
    Hits layer[TILE_BLOCKS * ROUND_SAMPLES];
} Coverage;

// Consecutive triangles of one style.
typedef struct {
    int32_t style;
    int32_t first_id, last_id;
    int left, right, top, bottom; // the blocks that they may touch, inclusive
} Run;

// Begins a tile, whose fields down to `sample_y` have been set.
void LANES_NAME(coverage_clear)(Coverage *tile);

// For an empty tile, and triangles of which the first has a plain colour. If the first to touch the
// tile is of that style and covers all of it, this writes its depths but no ids, so that its colour
// can serve as the tile's background, and returns the number of triangles up to it. Otherwise 0.
int LANES_NAME(coverage_draw_backdrop)(Coverage *tile, const int32_t *ids, int count);

// Both draw the run that begins the `count` triangles, and return its length. A layer's run also
// ends before a triangle that overlaps it.
int LANES_NAME(coverage_draw_opaque)(Coverage *tile, const int32_t *ids, int count, Run *run);
int LANES_NAME(coverage_draw_layer)(Coverage *tile, const int32_t *ids, int count, Run *run);
