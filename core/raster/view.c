#include "core/raster/view.h"

#include <assert.h>

#include "core/base/limits.h"

const SamplePattern one_sample = {1, 1, 128, 128, {128}, {128}};

// The rotated grid of a GPU's 4x multisampling.
const SamplePattern four_samples = {1, 4, 32, 224, {96, 224, 32, 160}, {224, 160, 96, 32}};

// A lattice with one sample in each of 16 columns and rows: column i takes row (5i + 2) mod 16.
const SamplePattern sixteen_samples = {
    4,
    4,
    8,
    248,
    {8, 24, 40, 56, 72, 88, 104, 120, 136, 152, 168, 184, 200, 216, 232, 248},
    {40, 120, 200, 24, 104, 184, 8, 88, 168, 248, 72, 152, 232, 56, 136, 216}};

// Passes what lies less than `reach` from the axis, in the direction `outward`.
static Plane side_plane(const View *view, Vec3 outward, double reach) {
    const Vec3 inward = vec3_scale(outward, -1);
    if (view->orthographic)
        return (Plane){inward, reach};
    return (Plane){vec3_unit(vec3_add(inward, (Vec3){0, 0, reach})), 0};
}

static void set_planes(const View *view, double margin, Plane planes[VIEW_MAX_PLANES]) {
    const double across = (view->width / 2.0 + margin) / view->zoom.x;
    const double up = (view->height / 2.0 + margin) / view->zoom.y;
    planes[PLANE_NEAR] = (Plane){{0, 0, 1}, -view->near};
    planes[PLANE_FAR] = (Plane){{0, 0, -1}, view->far};
    planes[2] = side_plane(view, (Vec3){-1, 0, 0}, across);
    planes[3] = side_plane(view, (Vec3){1, 0, 0}, across);
    planes[4] = side_plane(view, (Vec3){0, -1, 0}, up);
    planes[5] = side_plane(view, (Vec3){0, 1, 0}, up);
}

// Within REACH, floats are less than a thousandth of a unit apart. Beyond it the origin moves in
// steps, so that what was worked out for it lasts while the camera moves.
Vec3 origin_near(Vec3 eye) {
    enum { REACH = 8192, STEP = 128 };
    if (fmax(fabs(eye.x), fmax(fabs(eye.y), fabs(eye.z))) < REACH)
        return (Vec3){0, 0, 0};
    return vec3_scale((Vec3){round(eye.x / STEP), round(eye.y / STEP), round(eye.z / STEP)}, STEP);
}

void view_complete(View *view) {
    assert(view->width <= LIMIT_SIDE && view->height <= LIMIT_SIDE && view->near < view->far);
    const Affine *m = &view->to_world;
    view->to_eye = (Affine){.x = {m->x.x, m->y.x, m->z.x},
                            .y = {m->x.y, m->y.y, m->z.y},
                            .z = {m->x.z, m->y.z, m->z.z}};
    view->to_eye.origin = vec3_scale(affine_direction(&view->to_eye, m->origin), -1);
    view->plane_count = 6;
    set_planes(view, 1, view->visible);
    set_planes(view, GUARD_BAND, view->guarded);
}

View view_resized(const View *view, int width, int height) {
    View resized = *view;
    resized.width = width;
    resized.height = height;
    resized.samples = &one_sample;
    resized.zoom = (Vec2){view->zoom.x * width / view->width, view->zoom.y * height / view->height};
    view_complete(&resized);
    return resized;
}

static Vec3 reflect(Vec3 v, Vec3 normal, double height) {
    return vec3_sub(v, vec3_scale(normal, 2 * height));
}

View view_reflected(const View *view, Plane plane, int width, int height) {
    const Affine *m = &view->to_world;
    const Vec3 n = plane.normal;
    View seen = view_resized(view, width, height);
    seen.to_world = (Affine){
        reflect(m->x, n, vec3_dot(n, m->x)), reflect(m->y, n, vec3_dot(n, m->y)),
        reflect(m->z, n, vec3_dot(n, m->z)), reflect(m->origin, n, plane_height(plane, m->origin))};
    view_complete(&seen);
    const Plane front = {affine_direction(&seen.to_eye, n),
                         plane_height(plane, seen.to_world.origin)};
    assert(seen.plane_count < VIEW_MAX_PLANES);
    seen.visible[seen.plane_count] = seen.guarded[seen.plane_count] = front;
    seen.plane_count++;
    return seen;
}

View view_shifted(const View *view, Vec2 pixels) {
    assert(!view->orthographic);
    const Vec2 slope = {pixels.x / view->zoom.x, pixels.y / view->zoom.y};
    const Affine shear = {.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {-slope.x, -slope.y, 1}};
    View shifted = *view;
    shifted.to_eye = affine_compose(&shear, &view->to_eye);
    shifted.to_world.z = affine_direction(&view->to_world, (Vec3){slope.x, slope.y, 1});
    return shifted;
}

bool view_may_see(const View *view, const Box *box, const Affine *to_world) {
    const Affine to_eye = affine_compose(&view->to_eye, to_world);
    for (int i = 0; i < view->plane_count; i++) {
        const Vec2 extent = box_extent(box, &to_eye, view->visible[i].normal);
        // The vertices will be tested in single precision, which may let in a little more.
        const double slack = 1e-5 * (fabs(extent.x) + fabs(extent.y));
        if (extent.y + slack + view->visible[i].offset < 0)
            return false;
    }
    return true;
}

Affine view_to_clip(const View *view) {
    const double sum = view->far + view->near, span = view->far - view->near;
    return (Affine){{2 * view->zoom.x / view->width, 0, 0},
                    {0, 2 * view->zoom.y / view->height, 0},
                    {0, 0, (view->orthographic ? 2 : sum) / span},
                    {0, 0, -(view->orthographic ? sum : 2 * view->far * view->near) / span}};
}

ClipToEye view_from_clip(const View *view) {
    const Affine map = view_to_clip(view);
    if (view->orthographic)
        return (ClipToEye){1 / map.x.x, 1 / map.y.y, {1 / map.z.z, view->far}, {0, 1}};
    return (ClipToEye){1 / map.x.x, 1 / map.y.y, {0, 1}, {1 / map.origin.z, 1 / view->far}};
}
