// The flat faces of a mesh that another object may be laid on, or that may be laid on another.
#pragma once

#include "core/mesh/mesh.h"

// The parallelogram around the triangles that lie in one plane and face one way.
typedef struct {
    Vec3 normal; // of length 1
    Vec3 centre, halves[2];
} Facet;

enum { MAX_FACETS = 32 };

// A flat mesh has one. Of any other, those are found that are at right angles to one of its axes
// and are not tiny. Returns how many.
int mesh_find_facets(const Mesh *mesh, Facet facets[MAX_FACETS]);

Facet facet_transformed(const Facet *facet, const Affine *map);

// For two in one plane. Those that only touch do not overlap.
bool facets_overlap(const Facet *a, const Facet *b);
