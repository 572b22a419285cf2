// A convex solid, as the planes that bound it.
#pragma once

#include "core/math/vector.h"

enum { MAX_POLYTOPE_PLANES = 20 };
enum { MAX_POLYTOPE_CORNERS = MAX_POLYTOPE_PLANES * (MAX_POLYTOPE_PLANES - 1) };

// All zeros is the whole of space.
typedef struct {
    int count;
    Plane planes[MAX_POLYTOPE_PLANES]; // facing inward, with unit normals
} Polytope;

// Keeps what lies in front of a plane, whose normal may have any length.
void polytope_cut(Polytope *polytope, Plane plane);

// Returns how many it found, of a polytope that is bounded. Each is given several times.
int polytope_corners(const Polytope *polytope, Vec3 corners[MAX_POLYTOPE_CORNERS]);
