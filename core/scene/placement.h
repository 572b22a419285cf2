// From a position, a rotation and a scale to a transform.
#pragma once

#include "core/animation/animation.h"
#include "core/mesh/mesh.h"

typedef struct {
    Vec3 position, rotation, scale;
    double order;
} Placement;

// How one copy of a `repeat` differs from its object.
typedef struct {
    Vec3 shift, turn, stretch;
    double
        floor; // the mesh's y that is put at the copy's position: 0, or that of its lowest vertex
} Variation;

// Where an object is at one time.
typedef struct {
    Affine transform; // from the mesh to the world
    double order;
    const Mesh *mesh; // skinned and morphed for that time, with the bounds that it then has
} Pose;

// Euler angles in degrees: about z, then x, then y.
Affine rotation_of(Vec3 degrees);

Pose pose_of(const Placement *placement, const Variation *variation);
