// A band's triangles, set up for coverage and shading and listed by tile.
#pragma once

#include "core/base/limits.h"
#include "core/raster/geometry.h"

enum { TILE_SIDE = BAND_ROWS, MAX_TILE_COLUMNS = LIMIT_SIDE / TILE_SIDE };

// The words of Triangle.surface. With (dx, dy) the pixels from the origin:
//     depth = DEPTH + DEPTH_DX * dx + DEPTH_DY * dy
//     varying = value + (its x slope * dx + its y slope * dy) * w
// where w is 1 / depth in perspective, else 1. Being relative to a corner keeps both precise.
enum {
    SURFACE_ORIGIN_X,
    SURFACE_ORIGIN_Y,
    SURFACE_DEPTH,
    SURFACE_DEPTH_DX,
    SURFACE_DEPTH_DY,
    SURFACE_VARYINGS, // all the values; then, unless they are constant, all x and all y slopes
    SURFACE_MAX_WORDS = SURFACE_VARYINGS + 3 * MAX_VARYINGS
};

typedef struct {
    int32_t x[3], y[3];                // subpixels, clockwise
    uint16_t left, right, top, bottom; // pixels, inclusive
    int32_t style;
    float surface[];
} Triangle;

#define TRIANGLE_WORD(field) (offsetof(Triangle, field) / sizeof(int32_t))

static inline int style_surface_words(int32_t style) {
    return SURFACE_VARYINGS + style_varyings(style) * (style_is_constant(style) ? 1 : 3);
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
bool LANES_NAME(set_up_band)(BandTriangles *triangles, const Geometry *geometry, int band,
                             Error *error);
#endif
