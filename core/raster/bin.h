// Binning.
#pragma once

#include "core/raster/geometry.h"
#include "core/simd/isa.h"

// Culls and clips a draw's triangles from `first`, a multiple of MESH_PADDING, to before `end`, and
// appends the rest to the bins of their bands.
typedef bool BinTriangles(BinnedGeometry *geometry, const Draw *draw, int first, int end, Bin *bins,
                          Error *error);
ISA_DECLARE(BinTriangles, bin_triangles);
