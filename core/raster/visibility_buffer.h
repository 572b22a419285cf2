// The visibility buffer: which triangle each sample of a tile sees, and at what depth.
//
// As in a GPU's depth buffer, a block that one triangle has to itself is compressed: it keeps only
// that triangle's id, since the depths follow from its plane. It is expanded when an edge needs it.
#pragma once

#include "core/raster/block_set.h"

enum { NO_TRIANGLE = -1, EXPANDED = -2 };

// One sample of each pixel in a block. Greater depths are nearer.
typedef struct {
    Ints id;
    Floats depth;
} VisibleSamples;

typedef struct {
    union { // for each block: the id that all its samples have, or EXPANDED
        int32_t owners[TILE_BLOCKS];
        Ints strip_owners[TILE_STRIPS];
    };
    VisibleSamples samples[TILE_BLOCKS * ROUND_SAMPLES]; // by block * samples + sample
} VisibleLayer;

LANES_INLINE Mask is_compressed(const VisibleLayer *layer, unsigned strip) {
    return ints_less(splat_int(EXPANDED), layer->strip_owners[strip]);
}

// The pixels of a column or row of blocks, from the tile's top left.
typedef struct {
    Floats floats;
    Ints factors; // see edge_product.h
} BlockPixels;

typedef struct {
    const Slot *triangles; // the band's
    int left, top;         // pixels
    int samples;           // 1 or ROUND_SAMPLES
    const int *sample_x, *sample_y;

    float bias_slope, bias;                 // of the triangles that are drawn next: see RenderState
    float sample_offsets[ROUND_SAMPLES][2]; // pixels, from a pixel's top left
    BlockPixels columns[TILE_COLUMNS], rows[TILE_ROWS];

    // Hierarchical depth: each block's opaque depths lie between these. Once the tile is `dense`,
    // all blocks are expanded for good, and `nearest` is infinite.
    Floats nearest[TILE_STRIPS], farthest[TILE_STRIPS];
    bool dense;
    VisibleLayer opaque;

    // Triangles that blend or discard must be shaded before the next one is drawn over them. Those
    // that do not overlap gather here, so that they too are shaded with full vectors.
    VisibleLayer layer;
} VisibilityBuffer;

// At pixel (x, y), sample s has the depth (x - origin x) * dx + (y - origin y) * dy + samples[s].
// Those offsets are exact in floats, so the result does not depend on the shape of a block.
typedef struct {
    Floats origin_x, origin_y, dx, dy, samples[ROUND_SAMPLES];
} DepthPlane;

// From the first words of Triangle.planes.
LANES_INLINE void set_depth_plane(DepthPlane *plane, const VisibilityBuffer *tile,
                                  const Floats *words, int samples) {
    plane->origin_x = words[PLANES_ORIGIN_X] - (float)tile->left;
    plane->origin_y = words[PLANES_ORIGIN_Y] - (float)tile->top;
    plane->dx = words[PLANES_DEPTH_DX];
    plane->dy = words[PLANES_DEPTH_DY];
    UNROLLED for (int s = 0; s < samples; s++) {
        plane->samples[s] = words[PLANES_DEPTH] + plane->dx * tile->sample_offsets[s][0] +
                            plane->dy * tile->sample_offsets[s][1];
    }
}

// The part of the depth that a pixel's samples share.
LANES_INLINE Floats pixel_depth(const DepthPlane *plane, Floats x, Floats y) {
    return plane->dx * (x - plane->origin_x) + plane->dy * (y - plane->origin_y);
}

// Begins a tile, whose fields down to `sample_y` have been set.
void LANES_NAME(visibility_clear)(VisibilityBuffer *tile);

// Expands some compressed blocks of one of the tile's two layers.
void LANES_NAME(visibility_expand)(VisibilityBuffer *tile, VisibleLayer *layer, BlockSet blocks);

// Expands all opaque blocks, and keeps them so.
void LANES_NAME(visibility_make_dense)(VisibilityBuffer *tile);

// Lets a layer's fragments use the samples of both layers in their blocks, and change the opaque
// depths there if they ask to. The layer's blocks keep their owners.
void LANES_NAME(visibility_expose_depths)(VisibilityBuffer *tile, bool will_change);
