// The depth map of an "auto" shore: the distance from the waterline, in the water's own plane.
#pragma once

#include "core/texture/texture.h"

typedef struct {
    Vec2 from, to;
} ShoreSegment;

// At the point p of the plane, d is the texture's alpha at p * scale + offset: 0 on a segment and 1
// from `width` away. The texture is clamped, and is 1 along any edge that lies inside the water.
typedef struct {
    Texture texture;
    Vec2 scale, offset;
} ShoreMap;

// Only the rectangle that the water covers is mapped. `map` is all zeros or an earlier map, whose
// memory is reused; release it with texture_free. `count` may be 0.
bool shore_map_build(ShoreMap *map, const ShoreSegment *segments, size_t count, double width,
                     Vec2 water_min, Vec2 water_max, Error *error);
