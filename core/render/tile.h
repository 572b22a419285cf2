// A tile being drawn: what its samples see, their colours, and the fragments on their way there.
#pragma once

#include "core/effects/kernel.h"
#include "core/raster/coverage.h"
#include "core/raster/project.h"
#include "core/render/finish.h"
#include "core/render/pass.h"

enum { EVERY_SAMPLE = -1 };

typedef struct {
    float x, y; // of the sample in the block's first pixel, in pixels of the picture
    int16_t block;
    int8_t sample; // the one that is shaded, or EVERY_SAMPLE for the pixel's centre
} Place;

// Where a vector of fragments comes from and goes to.
typedef struct {
    Place place;
    uint16_t covers[ROUND_SAMPLES]; // as mask_bits: the samples that get its colour
    int32_t triangle;               // the id of all its lanes, unless it is mixed
    bool whole_pixels;              // covers is the same for all samples
} Job;

// Jobs for one shader. It is stored only as far as its last job.
typedef struct {
    int shader, count;
    VectorSet mixed; // the jobs whose lanes are not all of one triangle
    Job jobs[MAX_VECTORS];
} Batch;

// The pass, as single-precision constants.
typedef struct {
    const Shader *shaders;
    const Lighting *lighting;
    bool orthographic, every_sample, has_alpha;
    float centre[2]; // of the picture, in pixels
    Matrix to_world; // from (x * w, y * w, eye depth, 1), with x and y in pixels from there
    float background[4];
    float ceiling; // of an effect's colour
    float fog_color[4], fog_density;
    bool in_mirror;
    float fade[4]; // there, the fade at a world position, as a plane
} PassConstants;

typedef struct {
    Coverage coverage;
    PassConstants pass;
    Record *record;

    // Until a block is split, its samples all have the colours of the first.
    bool split[TILE_BLOCKS];
    Colors colors[ROUND_SAMPLES][TILE_BLOCKS + 1]; // the odd length spreads them over the cache
    Colors sums[TILE_BLOCKS];                      // of several rounds of samples

    Batch batch;
    RowPlaces lane_triangles[MAX_VECTORS]; // of the mixed jobs, from the band's first triangle
    Fragments fragments[MAX_VECTORS];
} Tile;

// Whether each of the shader's triangles has one colour all over, which is in its varyings.
LANES_INLINE bool is_plain(const Shader *shader, const PassConstants *pass) {
    return shader->baked && style_is_constant(shader->style) && pass->fog_density == 0 &&
           !pass->in_mirror;
}

// Draws the triangles of a list, or plays the tile's record if that is ready. Returns the pixels,
// block by block.
Colors *LANES_NAME(draw_tile)(Tile *tile, const SamplePattern *pattern, const TriangleIds *list);

// Shades the samples that see a run's triangles, and lays their colours on the tile.
void LANES_NAME(shade_run)(Tile *tile, const Run *run);

// The same for the record's batches, up to an empty one, which end_batches writes.
void LANES_NAME(play_batches)(Tile *tile);
void LANES_NAME(end_batches)(Tile *tile);

// The stages before and after an effect's kernel, for the tile's batch.
void LANES_NAME(interpolate)(Tile *tile, const Shader *shader);
void LANES_NAME(composite)(Tile *tile, const Shader *shader);
