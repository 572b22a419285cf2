#include "core/render/shadow_views.h"

#include "core/raster/frustum.h"
#include "core/render/mirror.h"

// A footprint is some pixels wide: a large picture has no more texels than one of so many rows.
#define FOOTPRINT_ROWS 720.0
#define FINEST_FOOTPRINT 0.35

enum { CASCADE_MARGIN = 16 }; // texels

static Vec2 depth_range(const Viewers *viewers, const Casters *casters, int object_count) {
    Vec2 range = {INFINITY, -INFINITY};
    for (const View *view = viewers->views; view < viewers->views + viewers->count; view++) {
        const Frustum whole = frustum_of(view, view->near, view->far);
        range.y = fmax(range.y, frustum_overlap(&whole, &casters->scene, &view->to_eye).max.z);
        for (int i = 0; i < object_count; i++) {
            const Box *box = &casters->bounds[i];
            if (box_extent(box, &view->to_eye, (Vec3){0, 0, 1}).x < range.x &&
                view_may_see(view, box, &AFFINE_IDENTITY))
                range.x = fmin(range.x, frustum_overlap(&whole, box, &view->to_eye).min.z);
        }
    }
    return range;
}

static bool has_smooth_meshes(const Snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->instances.count; i++)
        if (!instance_has_flat_faces(&snapshot->instances.items[i]))
            return true;
    return false;
}

Viewers viewers_find(const Casters *casters, const Snapshot *snapshot) {
    const View *camera = &snapshot->view;
    Viewers viewers = {.count = 1, .views = {*camera}};
    for (size_t i = 0; i < snapshot->instances.count && viewers.count < MAX_VIEWERS; i++)
        if (mirror_is_seen(snapshot, &snapshot->instances.items[i]))
            viewers.views[viewers.count++] = view_reflected(
                camera, snapshot->instances.items[i].plane, camera->width, camera->height);
    viewers.footprint = fmax(FINEST_FOOTPRINT, camera->height / FOOTPRINT_ROWS) / camera->zoom.y;
    viewers.depths = camera->orthographic
                         ? (Vec2){1, 1}
                         : depth_range(&viewers, casters, snapshot->scene->object_count);
    viewers.margin = CASCADE_MARGIN + (has_smooth_meshes(snapshot) ? MAX_LIFT : 0);
    return viewers;
}

Affine axes_along(Vec3 forward) {
    const Vec3 helper = fabs(forward.y) < 0.999 ? (Vec3){0, 1, 0} : (Vec3){0, 0, 1};
    const Vec3 right = vec3_unit(vec3_cross(helper, forward));
    return (Affine){.x = right, .y = vec3_cross(forward, right), .z = forward};
}

int exponent_above(double size) {
    int exponent;
    frexp(scalar_clamp(size, 1e-12, 1e12), &exponent);
    return exponent;
}

int filter_radius(double texels) {
    return 2 * (int)ceil(scalar_clamp(texels, SHADOW_LEAST_RADIUS, SHADOW_MAX_RADIUS) / 2);
}

Vec2 snap_outward(double low, double high, int margin, int step) {
    const Vec2 steps = {floor((low - margin) / step), ceil((high + margin) / step)};
    const double excess = fmax(0, steps.y - steps.x - (double)SHADOW_MAX_SIDE / step);
    return (Vec2){(steps.x + floor(excess / 2)) * step, (steps.y - ceil(excess / 2)) * step};
}

// That is for a view that reaches far, or for a lamp with casters all around it.
double shadow_views_guess_texels(int rows) {
    const double sharpness = fmin(1, rows / (FINEST_FOOTPRINT * FOOTPRINT_ROWS));
    return 5e6 * sharpness * sharpness;
}
