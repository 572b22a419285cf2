// The stages that geometry_build runs. Ranges start on a multiple of MESH_PADDING.
#pragma once

#include "core/raster/geometry.h"
#include "core/simd/isa.h"

// Fills in each Vertex but for its varyings.
typedef void ProjectVertices(const Geometry *geometry, const Draw *draw, int first, int end);
ISA_DECLARE(ProjectVertices, project_vertices);

// Culls and clips triangles, and appends the rest to the bins of their bands.
typedef bool BinTriangles(Geometry *geometry, const Draw *draw, int first, int end, Bin *bins,
                          Error *error);
ISA_DECLARE(BinTriangles, bin_triangles);

// Each plane adds at most one corner to a convex polygon; the rest is for rounding.
enum { MAX_CLIPPED_CORNERS = 16 };

// Cuts one triangle to the guarded planes. Returns the number of corners left, and their slots.
int clip_triangle(Geometry *geometry, const Draw *draw, int triangle,
                  int32_t corners[MAX_CLIPPED_CORNERS]);
