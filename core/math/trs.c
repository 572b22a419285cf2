#include "core/math/trs.h"

Affine trs_matrix(const Trs *trs) {
    return (Affine){quaternion_rotate(trs->rotation, (Vec3){trs->scale.x, 0, 0}),
                    quaternion_rotate(trs->rotation, (Vec3){0, trs->scale.y, 0}),
                    quaternion_rotate(trs->rotation, (Vec3){0, 0, trs->scale.z}), trs->translation};
}

Trs trs_from_matrix(const Affine *matrix) {
    const double sign = affine_mirrors(matrix) ? -1 : 1;
    return (Trs){matrix->origin,
                 quaternion_from_axes(vec3_scale(vec3_unit(matrix->x), sign), vec3_unit(matrix->y),
                                      vec3_unit(matrix->z)),
                 {sign * vec3_length(matrix->x), vec3_length(matrix->y), vec3_length(matrix->z)}};
}
