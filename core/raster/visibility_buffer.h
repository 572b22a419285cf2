// The visibility buffer: which triangle each sample of a tile sees, and at what depth.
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
} VisibleSamples;

// Both arrays are indexed by block * samples + sample, with the blocks row by row.
typedef struct {
    const Slot *triangles; // the band's
    int left, top;         // pixels
    int samples;           // 1 or ROUND_SAMPLES
    const int *sample_x, *sample_y;
    bool has_layer;
    float bias_slope, bias; // of the triangles that are drawn next: see RenderState
    Ints block_x[TILE_COLUMNS], block_y[TILE_ROWS]; // the pixels of each column and row of blocks

    VisibleSamples opaque[TILE_BLOCKS * ROUND_SAMPLES];

    // Triangles that blend or discard must be shaded before the next one is drawn over them. Those
    // that do not overlap gather here, so that they too are shaded with full vectors.
    VisibleSamples layer[TILE_BLOCKS * ROUND_SAMPLES];
} VisibilityBuffer;
