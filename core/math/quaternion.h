// Rotations as unit quaternions.
#pragma once

#include "core/math/vector.h"

typedef struct {
    double x, y, z, w; // w is the scalar part
} Quaternion;

// One that is zero or not finite gives no rotation.
Quaternion quaternion_unit(Quaternion q);

// `inner` first, then `outer`.
Quaternion quaternion_multiply(Quaternion outer, Quaternion inner);

Vec3 quaternion_rotate(Quaternion q, Vec3 v);

// Along the shorter arc, at a steady angular speed. Both are of length 1.
Quaternion quaternion_slerp(Quaternion from, Quaternion to, double share);

// The rotation that takes x, y and z to three axes of length 1, at right angles and not mirrored.
Quaternion quaternion_from_axes(Vec3 x, Vec3 y, Vec3 z);
