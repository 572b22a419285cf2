#include "core/scene/placement.h"

#include "core/math/exact_math.h"

Affine rotation_of(Vec3 degrees) {
    const double sx = exact_sin(degrees.x / 360), cx = exact_cos(degrees.x / 360);
    const double sy = exact_sin(degrees.y / 360), cy = exact_cos(degrees.y / 360);
    const double sz = exact_sin(degrees.z / 360), cz = exact_cos(degrees.z / 360);
    return (Affine){.x = {cy * cz + sy * sx * sz, cx * sz, cy * sx * sz - sy * cz},
                    .y = {sy * sx * cz - cy * sz, cx * cz, sy * sz + cy * sx * cz},
                    .z = {sy * cx, -sx, cy * cx}};
}

// A flattened object keeps a thickness that no float can show, so that it still has a handedness.
static double never_zero(double scale) {
    return scale != 0 ? scale : 1e-30;
}

Pose pose_of(const Placement *placement, const Variation *variation) {
    Affine map = rotation_of(vec3_add(placement->rotation, variation->turn));
    map.x = vec3_scale(map.x, never_zero(placement->scale.x * variation->stretch.x));
    map.y = vec3_scale(map.y, never_zero(placement->scale.y * variation->stretch.y));
    map.z = vec3_scale(map.z, never_zero(placement->scale.z * variation->stretch.z));
    map.origin = vec3_sub(vec3_add(placement->position, variation->shift),
                          vec3_scale(map.y, variation->floor));
    return (Pose){.transform = map, .order = placement->order};
}
