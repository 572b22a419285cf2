// A stretch of a view's volume, and where it overlaps a box.
#pragma once

#include "core/raster/view.h"

// In the world. Bit i of a corner's index chooses its side along axis i; the planes face inward.
typedef struct {
    Vec3 corners[8];
    Plane planes[6];
} Frustum;

// From the eye depth `near` to `far`.
Frustum frustum_of(const View *view, double near, double far);
Frustum frustum_of_box(const Box *box);

// The bounds, under `map`, of what lies within both. They are BOX_EMPTY if nothing does.
Box frustum_overlap(const Frustum *frustum, const Box *box, const Affine *map);
