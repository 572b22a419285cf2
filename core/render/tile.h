// A tile being drawn: what its samples see, their colours, and the fragments on their way there.
#pragma once

#include "core/effects/kernel.h"
#include "core/raster/coverage.h"
#include "core/raster/project.h"
#include "core/render/finish.h"
#include "core/render/pass.h"

enum { EVERY_SAMPLE = -1 };

typedef struct {
    int block;
    int sample; // the one that is shaded, or EVERY_SAMPLE for the pixel's centre
    float x, y; // of that in the block's first pixel, in pixels of the picture
} Place;

// Where a vector of fragments comes from and goes to.
typedef struct {
    RowPlaces triangles;        // each lane's, from the band's first; unless mixed, only lane 0's
    Mask covers[ROUND_SAMPLES]; // the samples that get its colour
    Place place;
    bool whole_pixels; // covers is the same for all samples
} Job;

// The pass, as single-precision constants.
typedef struct {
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

    // Until a block is split, its samples all have the colours of the first.
    bool split[TILE_BLOCKS];
    Colors colors[ROUND_SAMPLES][TILE_BLOCKS + 1]; // the odd length spreads them over the cache

    int job_count;
    VectorSet mixed; // the jobs whose lanes are not all of one triangle
    Job jobs[MOST_VECTORS];
    Fragments fragments[MOST_VECTORS];
} Tile;

// Whether each of the shader's triangles has one colour all over, which is in its varyings.
LANES_INLINE bool is_plain(const Shader *shader, const PassConstants *pass) {
    return shader->baked && style_is_constant(shader->style) && pass->fog_density == 0 &&
           !pass->in_mirror;
}

// Shades the samples that see a run's triangles, and lays their colours on the tile.
void LANES_NAME(shade_run)(Tile *tile, const Shader *shader, const Run *run);

// The stages before and after an effect's kernel, for the tile's jobs.
void LANES_NAME(interpolate)(Tile *tile, const Shader *shader);
void LANES_NAME(composite)(Tile *tile, const Shader *shader);
