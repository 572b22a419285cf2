// One square of a shore map: a grid of exact distances from the waterline.
#pragma once

#include "core/base/memory.h"
#include "core/math/vector.h"

typedef struct {
    Vec2 from, to;
} ShoreSegment;

typedef struct {
    Vec2 corner; // with the least coordinates
    double side;
} Square;

// The first and the last sample of each row and column lie on the square's edges.
enum { SHORE_TILE_SIDE = 32 };

typedef struct {
    float distances[SHORE_TILE_SIDE][SHORE_TILE_SIDE]; // by [y][x]
} ShoreTile;

// Distances beyond `limit` are stored as that.
bool shore_tile_fill(ShoreTile *tile, Square square, const ShoreSegment *segments, size_t count,
                     double limit, Scratch *scratch, Error *error);
