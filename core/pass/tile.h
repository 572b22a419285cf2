// A tile being drawn: what its samples see, their colours, and the fragments on their way there.
#pragma once

#include "core/pass/pass.h"
#include "core/pipeline/fragments.h"
#include "core/post/tone_map.h"
#include "core/raster/visibility.h"
#include "core/simd/gather.h"
#include "core/simd/matrix.h"

enum { EVERY_SAMPLE = -1 };

typedef float PixelPoint __attribute__((vector_size(8))); // x and y, in pixels of the picture

// Where a vector of fragments is shaded.
typedef struct {
    PixelPoint first; // in the block's first pixel
    int16_t block;
    int8_t sample; // the one that is shaded, or EVERY_SAMPLE for the pixel's centre
} ShadingPoint;

// Where a vector of fragments comes from and goes to.
typedef struct {
    ShadingPoint point;
    int32_t triangle;             // the id of all its lanes, unless it is mixed
    bool whole_pixels;            // the coverage is the same for all samples
    Mask coverage[ROUND_SAMPLES]; // only the first, if one sample is shaded
} Packet;

// Packets for one pipeline.
typedef struct {
    const LinkedPipeline *pipeline;
    int count;
    VectorSet full;  // the packets of blocks that one triangle covers at every sample
    VectorSet mixed; // the packets whose lanes are not all of one triangle
    Packet packets[MAX_VECTORS];
    RowPlaces lane_triangles[MAX_VECTORS]; // of the mixed ones, from the band's first triangle
} Batch;

// The view, in single precision.
typedef struct {
    bool orthographic;
    float width, height; // pixels
    float zoom;          // as in View
    Matrix to_world; // from (x * w, y * w, eye depth, 1), with x and y in pixels from the centre
    Matrix to_world_normals; // from the coefficients of a triangle's depth about the centre
} TileView;

typedef struct {
    const Pass *pass;
    TileView view;
    VisibilityBuffer visibility;

    bool writes_depth; // the layer that is being shaded; the last one need not
    bool has_stencil;  // it has been cleared for this round
    Ints stencil[TILE_BLOCKS * ROUND_SAMPLES];

    // Until a block is split, its samples all have the colours of the first.
    bool split[TILE_BLOCKS];
    Colors colors[ROUND_SAMPLES][TILE_BLOCKS + 1]; // the odd length spreads them over the cache
    Colors sums[TILE_BLOCKS];                      // of several rounds of samples

    Batch batch;
    Fragments fragments[MAX_VECTORS], pixel_fragments[MAX_VECTORS];
} Tile;

// How many of the tile's samples a packet stands for.
LANES_INLINE int packet_samples(const Tile *tile, const Packet *packet) {
    return packet->point.sample == EVERY_SAMPLE ? tile->visibility.samples : 1;
}

// The layer of the visibility buffer in which a pipeline's triangles are.
LANES_INLINE const VisibleLayer *layer_of(const Tile *tile, const LinkedPipeline *pipeline) {
    return pipeline_is_layered(pipeline) ? &tile->visibility.layer : &tile->visibility.opaque;
}

// Draws the triangles of a list. Returns the pixels, block by block, if the pass has colour.
Colors *LANES_NAME(draw_tile)(Tile *tile, const SamplePattern *pattern, const TriangleIds *list);

// Shades the samples that see a run's triangles, and lays their colours on the tile.
void LANES_NAME(shade_run)(Tile *tile, const LinkedPipeline *pipeline, const TriangleRun *run);

// Gives a batch's fragments their FragmentInputs, and at least so many of their varyings.
void LANES_NAME(interpolate)(const Tile *tile, const Batch *batch, unsigned inputs, int varyings,
                             Fragments *fragments);

// The steps before and after the stages of the tile's batch. The tests, which a layered pipeline
// needs, narrow the packets' coverage, write depth and stencil, and return the packets that remain.
void LANES_NAME(run_pixel_stages)(Tile *tile);
void LANES_NAME(redo_edge_on_pixels)(Tile *tile);
VectorSet LANES_NAME(test_fragments)(Tile *tile);
void LANES_NAME(blend_fragments)(Tile *tile, VectorSet set);

// Stores the tile, whose pixels draw_tile returned, in the attachments. `rows` are the band's for a
// picture. This spoils the colours.
void LANES_NAME(store_tile)(const Tile *tile, const View *view, Colors *colors, uint8_t *rows,
                            size_t stride);
