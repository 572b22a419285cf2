#include "core/math/polytope.h"

#include <assert.h>

void polytope_cut(Polytope *polytope, Plane plane) {
    assert(polytope->count < MAX_POLYTOPE_PLANES);
    const double scale = 1 / fmax(vec3_length(plane.normal), 1e-30);
    polytope->planes[polytope->count++] =
        (Plane){vec3_scale(plane.normal, scale), plane.offset * scale};
}

// The part that the polytope has of the line where two of its planes meet. A hair more is let
// through, so that a solid without thickness is not lost to rounding.
static bool find_edge(const Polytope *polytope, int first, int second, Vec3 ends[2]) {
    const Plane a = polytope->planes[first], b = polytope->planes[second];
    const Vec3 along = vec3_cross(a.normal, b.normal);
    const double squared_sine = vec3_dot(along, along);
    if (squared_sine < 1e-12)
        return false;
    const Vec3 point = vec3_scale(vec3_add(vec3_scale(vec3_cross(along, b.normal), a.offset),
                                           vec3_scale(vec3_cross(a.normal, along), b.offset)),
                                  1 / squared_sine);
    const double reach = vec3_length(point);
    Vec2 kept = {-INFINITY, INFINITY};
    for (int i = 0; i < polytope->count && kept.x <= kept.y; i++) {
        if (i == first || i == second)
            continue;
        const Plane plane = polytope->planes[i];
        const double height = plane_height(plane, point) + 1e-12 * (reach + fabs(plane.offset));
        const double rise = vec3_dot(plane.normal, along);
        if (rise > 1e-14)
            kept.x = fmax(kept.x, -height / rise);
        else if (rise < -1e-14)
            kept.y = fmin(kept.y, -height / rise);
        else if (height < 0)
            return false;
    }
    ends[0] = vec3_add(point, vec3_scale(along, kept.x));
    ends[1] = vec3_add(point, vec3_scale(along, kept.y));
    return kept.x <= kept.y;
}

int polytope_corners(const Polytope *polytope, Vec3 corners[MAX_POLYTOPE_CORNERS]) {
    int count = 0;
    for (int first = 0; first < polytope->count; first++)
        for (int second = 0; second < first; second++)
            count += find_edge(polytope, first, second, corners + count) ? 2 : 0;
    return count;
}
