#include "core/raster/frustum.h"

Frustum frustum_of(const View *view, double near, double far) {
    Frustum frustum;
    for (int i = 0; i < 8; i++) {
        const double z = i & 4 ? far : near, spread = view->orthographic ? 1 : z;
        // The visible planes lie a pixel beyond the picture.
        const Vec3 corner = {(i & 1 ? spread : -spread) * (view->width / 2.0 + 1) / view->zoom.x,
                             (i & 2 ? spread : -spread) * (view->height / 2.0 + 1) / view->zoom.y,
                             z};
        frustum.corners[i] = affine_point(&view->to_world, corner);
    }
    for (int i = 0; i < 6; i++) {
        Plane plane = view->visible[i];
        plane.offset = i == PLANE_NEAR ? -near : i == PLANE_FAR ? far : plane.offset;
        frustum.planes[i] = affine_plane(&view->to_world, plane);
    }
    return frustum;
}

Frustum frustum_of_box(const Box *box) {
    Frustum frustum = {.planes = {{{1, 0, 0}, -box->min.x},
                                  {{-1, 0, 0}, box->max.x},
                                  {{0, 1, 0}, -box->min.y},
                                  {{0, -1, 0}, box->max.y},
                                  {{0, 0, 1}, -box->min.z},
                                  {{0, 0, -1}, box->max.z}}};
    for (int i = 0; i < 8; i++)
        frustum.corners[i] =
            (Vec3){i & 1 ? box->max.x : box->min.x, i & 2 ? box->max.y : box->min.y,
                   i & 4 ? box->max.z : box->min.z};
    return frustum;
}

// Adds the ends of what is left of a segment within the planes. A hair more is let through, so that
// a box without thickness is not lost to rounding.
static void add_clipped(Box *bounds, Vec3 from, Vec3 to, const Plane planes[6], const Affine *map) {
    const double slack = 1e-12 * (vec3_length(from) + vec3_length(to));
    Vec2 kept = {0, 1};
    for (int i = 0; i < 6; i++) {
        const double a = plane_height(planes[i], from) + slack,
                     b = plane_height(planes[i], to) + slack;
        if (a < 0 && b < 0)
            return;
        if (a < 0)
            kept.x = fmax(kept.x, a / (a - b));
        if (b < 0)
            kept.y = fmin(kept.y, a / (a - b));
    }
    for (int end = 0; kept.x <= kept.y && end < 2; end++) {
        const Vec3 p = affine_point(
            map, vec3_add(from, vec3_scale(vec3_sub(to, from), end ? kept.y : kept.x)));
        *bounds = box_union(*bounds, (Box){p, p});
    }
}

// Each corner of the overlap lies on an edge of one of the two.
Box frustum_overlap(const Frustum *frustum, const Box *box, const Affine *map) {
    Box bounds = BOX_EMPTY;
    if (!(box->min.x <= box->max.x))
        return bounds;
    const Frustum other = frustum_of_box(box);
    for (int corner = 0; corner < 8; corner++) {
        for (int step = 1; step < 8; step *= 2) {
            if (corner & step)
                continue;
            add_clipped(&bounds, frustum->corners[corner], frustum->corners[corner | step],
                        other.planes, map);
            add_clipped(&bounds, other.corners[corner], other.corners[corner | step],
                        frustum->planes, map);
        }
    }
    return bounds;
}
