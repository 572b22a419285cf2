#include "core/raster/footprint.h"

// A box whose sides follow the axes of eye space.
typedef struct {
    Vec3 centre, half;
} EyeBox;

// `spread` is `to_eye` without its signs. A vertex in floats errs by a few parts in 2^24 of the
// terms that are summed for it, however much of them cancels.
static inline EyeBox eye_box(const ClusterBounds *bounds, const Affine *to_eye,
                             const Affine *spread) {
    const Vec3 min = {bounds->min[0], bounds->min[1], bounds->min[2]};
    const Vec3 max = {bounds->max[0], bounds->max[1], bounds->max[2]};
    const Vec3 half = vec3_scale(vec3_sub(max, min), 0.5), centre = vec3_add(min, half);
    const Vec3 terms = affine_point(spread, vec3_add(vec3_abs(centre), half));
    const double slack = 0x1p-19 * (terms.x + terms.y + terms.z);
    return (EyeBox){affine_point(to_eye, centre),
                    vec3_add(affine_direction(spread, half), (Vec3){slack, slack, slack})};
}

static inline bool is_behind(const EyeBox *box, Plane plane) {
    return plane_height(plane, box->centre) + vec3_dot(vec3_abs(plane.normal), box->half) < 0;
}

// The cells along one side of the picture that a stretch of eye space may reach, with a pixel to
// spare. `zooms` are the pixels for each unit at its nearest and its farthest.
static inline void find_cells(double centre, double half, Vec2 zooms, int side, uint16_t *first,
                              uint16_t *end) {
    const double low = centre - half, high = centre + half;
    const double least = side / 2.0 + low * (low < 0 ? zooms.x : zooms.y) - 1;
    const double most = side / 2.0 + high * (high > 0 ? zooms.x : zooms.y) + 1;
    *first = *end = 0;
    if (most < 0 || least > side)
        return;
    *first = (unsigned)scalar_clamp(least, 0, side - 1) / CELL_SIDE;
    *end = (unsigned)scalar_clamp(most, 0, side - 1) / CELL_SIDE + 1;
}

static inline Footprint footprint_of(const EyeBox *box, const View *view) {
    const double front = box->centre.z - box->half.z, back = box->centre.z + box->half.z;
    if (back < view->near || front > view->far ||
        (view->plane_count == VIEW_MAX_PLANES &&
         is_behind(box, view->visible[VIEW_MAX_PLANES - 1])))
        return (Footprint){0};
    const double near = front > view->near ? front : view->near;
    const Vec2 scales = view->orthographic ? (Vec2){1, 1} : (Vec2){1 / near, 1 / back};
    const Vec2 depths = view->orthographic ? (Vec2){-near, -back} : scales;

    // The depth of a sliver is interpolated less precisely than that of its corners.
    Footprint footprint = {
        .nearest = (float)(depths.x + (depths.x - depths.y) / 4 + 0x1p-18 * fabs(depths.x))};
    find_cells(box->centre.x, box->half.x, (Vec2){scales.x * view->zoom.x, scales.y * view->zoom.x},
               view->width, &footprint.left, &footprint.right);
    find_cells(-box->centre.y, box->half.y,
               (Vec2){scales.x * view->zoom.y, scales.y * view->zoom.y}, view->height,
               &footprint.top, &footprint.bottom);
    return footprint;
}

void footprints_find(Footprint *footprints, const ClusterBounds *clusters, int count,
                     const View *view, const Affine *to_world) {
    const Affine to_eye = affine_compose(&view->to_eye, to_world);
    const Affine spread = {vec3_abs(to_eye.x), vec3_abs(to_eye.y), vec3_abs(to_eye.z),
                           vec3_abs(to_eye.origin)};
    for (int i = 0; i < count; i++) {
        const EyeBox box = eye_box(&clusters[i], &to_eye, &spread);
        footprints[i] = footprint_of(&box, view);
    }
}
