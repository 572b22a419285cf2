// Affine maps in single precision, applied to a vector of points.
#pragma once

#include "core/math/matrix.h"
#include "core/simd/lanes_math.h"

LANES_INLINE Floats3 matrix_apply_to_direction(const Matrix *m, Floats3 v) {
    return (Floats3){dot_uniform(v, m->rows[0]), dot_uniform(v, m->rows[1]),
                     dot_uniform(v, m->rows[2])};
}

LANES_INLINE Floats3 matrix_apply(const Matrix *m, Floats3 p) {
    const Floats3 v = matrix_apply_to_direction(m, p);
    return (Floats3){v.x + m->rows[0][3], v.y + m->rows[1][3], v.z + m->rows[2][3]};
}
