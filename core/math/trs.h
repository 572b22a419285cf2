// A transform as glTF's nodes give it: a scale, then a rotation, then a translation.
#pragma once

#include "core/math/quaternion.h"

typedef struct {
    Vec3 translation;
    Quaternion rotation;
    Vec3 scale;
} Trs;

Affine trs_matrix(const Trs *trs);

// A mirror goes into the scale of x, and shear is lost.
Trs trs_from_matrix(const Affine *matrix);
