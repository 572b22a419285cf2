// An affine map in single precision, for simd/matrix.h to apply.
#pragma once

#include "core/math/vector.h"

// Row i gives component i of the result.
typedef struct {
    float rows[3][4];
} Matrix;

static inline Matrix matrix_from(const Affine *map) {
    return (Matrix){{{map->x.x, map->y.x, map->z.x, map->origin.x},
                     {map->x.y, map->y.y, map->z.y, map->origin.y},
                     {map->x.z, map->y.z, map->z.z, map->origin.z}}};
}
