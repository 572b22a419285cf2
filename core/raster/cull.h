// Leaves out the clusters of triangles that lie outside the view or behind large near surfaces,
// before any of their vertices is touched. No pixel depends on it.
#pragma once

#include "core/raster/spans.h"

// Appends the groups of triangles that may be seen, in the order of drawing.
bool cull_draws(DrawSpans *visible, const View *view, const Draw *draws, int count, Error *error);
