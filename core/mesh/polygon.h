// Cutting polygons into triangles that stay inside them.
#pragma once

#include "core/base/error.h"
#include "core/math/vector.h"

typedef struct {
    int corner[3]; // places among the polygon's points, in the polygon's winding
} PolygonTriangle;

// Gives sides - 2 triangles: a fan about the first point where that serves, and else clipped ears.
bool polygon_triangulate(const Vec3 *points, int sides, PolygonTriangle *triangles, Error *error);
