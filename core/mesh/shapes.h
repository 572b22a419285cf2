// The built-in meshes.
#pragma once

#include "core/mesh/mesh.h"

typedef enum {
    SHAPE_CUBE,
    SHAPE_QUAD,
    SHAPE_PLANE,
    SHAPE_SPHERE,
    SHAPE_CYLINDER,
    SHAPE_CAPSULE,
    SHAPE_DISC,
    SHAPE_COUNT,
} Shape;

extern const char *const shape_names[SHAPE_COUNT + 1]; // ends with NULL

// `segments` counts the cells along u (around a round shape) and `rings` those along v (of each
// face of a cube, of a cylinder's side, of each end of a capsule); 0 takes the shape's default.
// Too few to make the shape, or more than LIMIT_TRIANGLES allows, is an input error.
// Release the mesh with mesh_free.
bool shape_build(Mesh *mesh, Shape shape, int segments, int rings, Error *error);

// The same checks without building anything. It puts the defaults in place of zeros.
bool shape_measure(Shape shape, int *segments, int *rings, int *triangles, Error *error);
