#include "core/math/quaternion.h"

#include "core/math/exact_math.h"

static double dot(Quaternion a, Quaternion b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static Quaternion combine(Quaternion a, double of_a, Quaternion b, double of_b) {
    return (Quaternion){a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
                        a.w * of_a + b.w * of_b};
}

Quaternion quaternion_unit(Quaternion q) {
    const double length = sqrt(dot(q, q));
    if (!(length > 0 && isfinite(length)))
        return (Quaternion){0, 0, 0, 1};
    return (Quaternion){q.x / length, q.y / length, q.z / length, q.w / length};
}

Quaternion quaternion_multiply(Quaternion outer, Quaternion inner) {
    const Vec3 a = {outer.x, outer.y, outer.z}, b = {inner.x, inner.y, inner.z};
    const Vec3 v =
        vec3_add(vec3_add(vec3_scale(b, outer.w), vec3_scale(a, inner.w)), vec3_cross(a, b));
    return (Quaternion){v.x, v.y, v.z, outer.w * inner.w - vec3_dot(a, b)};
}

Vec3 quaternion_rotate(Quaternion q, Vec3 v) {
    const Vec3 axis = {q.x, q.y, q.z}, twice = vec3_scale(vec3_cross(axis, v), 2);
    return vec3_add(v, vec3_add(vec3_scale(twice, q.w), vec3_cross(axis, twice)));
}

Quaternion quaternion_slerp(Quaternion from, Quaternion to, double share) {
    const double sign = dot(from, to) < 0 ? -1 : 1;
    const Quaternion gap = combine(from, 1, to, -sign), sum = combine(from, 1, to, sign);
    // Unlike the arc cosine of their product, this keeps its precision for small angles.
    const double turns = 2 * exact_atan2(sqrt(dot(gap, gap)), sqrt(dot(sum, sum)));
    if (turns == 0)
        return from;
    return quaternion_unit(
        combine(from, exact_sin((1 - share) * turns), to, sign * exact_sin(share * turns)));
}

// Each candidate is the quaternion times four times one of its parts. The largest is the safest.
Quaternion quaternion_from_axes(Vec3 x, Vec3 y, Vec3 z) {
    const Quaternion candidates[] = {
        {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
        {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
        {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
        {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
    };
    Quaternion best = candidates[0];
    for (int i = 1; i < 4; i++)
        best = dot(candidates[i], candidates[i]) > dot(best, best) ? candidates[i] : best;
    return quaternion_unit(best);
}
