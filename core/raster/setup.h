// A band's triangles, set up for coverage and shading and listed by tile.
#pragma once

#include "core/base/limits.h"
#include "core/raster/geometry.h"

enum { TILE_SIDE = BAND_ROWS, MAX_TILE_COLUMNS = LIMIT_SIDE / TILE_SIDE };

// A triangle's plane equations: the words of Triangle.planes. With (dx, dy) the pixels from the
// origin, which is a corner so that both stay precise:
//     depth = DEPTH + DEPTH_DX * dx + DEPTH_DY * dy
//     varying = value + (its x slope * dx + its y slope * dy) * w
// w is 1 / depth in perspective, and else 1. With KEY_CLIP_SPACE, 1 / w has a plane of its own.
enum {
    PLANES_ORIGIN_X,
    PLANES_ORIGIN_Y,
    PLANES_DEPTH,
    PLANES_DEPTH_DX,
    PLANES_DEPTH_DY,
    PLANES_VARYINGS, // for each group: its values; then, unless flat, its x and its y slopes
};

// The words that follow the varyings', with KEY_CLIP_SPACE or KEY_FACING.
enum { EXTRA_INVERSE_W, EXTRA_INVERSE_W_DX, EXTRA_INVERSE_W_DY, EXTRA_FACING, EXTRA_WORDS };

enum { PLANES_MAX_WORDS = PLANES_VARYINGS + 3 * MAX_INTERPOLATED + EXTRA_WORDS };

typedef struct {
    int32_t x[3], y[3];                // subpixels, clockwise
    uint16_t left, right, top, bottom; // pixels, inclusive
    PipelineKey key;
    float planes[];
} Triangle;

#define TRIANGLE_WORD(field) (offsetof(Triangle, field) / sizeof(int32_t))

static inline int planes_group_start(int group) {
    return PLANES_VARYINGS + 3 * VARYING_GROUP * group;
}

static inline int planes_extra_start(PipelineKey key) {
    return PLANES_VARYINGS + key_varyings(key) * (key & KEY_FLAT ? 1 : 3);
}

static inline bool planes_have_extra(PipelineKey key) {
    return key & (KEY_CLIP_SPACE | KEY_FACING);
}

// A triangle's id is the number of its first slot, so ids rise in the order of drawing. A whole
// vector may be read from any place in a list.
typedef LIST(int32_t) TriangleIds;

// All zeros is an empty one. Its memory is reused from band to band.
typedef struct {
    LIST(Slot) slots;
    TriangleIds tiles[MAX_TILE_COLUMNS];
} BandTriangles;

static inline const Triangle *band_triangle(const Slot *slots, int32_t id) {
    return (const Triangle *)&slots[id];
}

#ifdef LANES
bool LANES_NAME(set_up_band)(BandTriangles *triangles, const BinnedGeometry *geometry, int band,
                             Error *error);
#endif
