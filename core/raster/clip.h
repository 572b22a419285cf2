// Clipping.
#pragma once

#include "core/raster/geometry.h"

// Each plane adds at most one corner to a convex polygon; the rest is for rounding.
enum { MAX_CLIPPED_CORNERS = 16 };

// Cuts one triangle to the guarded planes. Returns the number of corners left, and their slots.
// Nothing is left of one that has a position that is not finite.
int clip_triangle(BinnedGeometry *geometry, const Draw *draw, int triangle,
                  int32_t corners[MAX_CLIPPED_CORNERS]);
