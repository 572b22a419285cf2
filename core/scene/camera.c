#include "core/scene/camera.h"

#include "core/math/exact_math.h"
#include "core/scene/placement.h"

// Lengths below this, of a difference of points or a cross product of unit vectors, are rounding.
#define NEGLIGIBLE 1e-9

static bool aim(const CameraKeys *camera, Viewpoint *view, Error *error) {
    const Affine orbit = rotation_of((Vec3){0, camera->orbit, 0});
    const Vec3 arm = affine_direction(&orbit, vec3_sub(camera->position, camera->look_at));
    if (vec3_length(arm) < NEGLIGIBLE)
        return fail_input(error, "its position is its look_at, so it looks nowhere");
    view->eye = camera->orbit == 0 ? camera->position : vec3_add(camera->look_at, arm);
    view->forward = vec3_unit(vec3_scale(arm, -1));

    Vec3 right = vec3_cross(vec3_unit(camera->up), view->forward);
    if (vec3_length(right) < NEGLIGIBLE) {
        if (camera->up.x != 0 || camera->up.z != 0)
            return fail_input(error, "it looks along its own up; give another up");
        // As if it had tilted there from looking along +z, and had then orbited.
        right = vec3_scale(orbit.x, camera->up.y > 0 ? 1 : -1);
    }
    view->up = vec3_unit(vec3_cross(view->forward, right));
    view->right = vec3_cross(view->up, view->forward);
    return true;
}

bool viewpoint_of(const CameraKeys *camera, Viewpoint *view, Error *error) {
    const double half_angle = camera->fov / 720; // turns
    view->orthographic = camera->ortho_size > 0;
    view->half_height =
        view->orthographic ? camera->ortho_size : exact_sin(half_angle) / exact_cos(half_angle);
    view->near = camera->near;
    view->far = camera->far;
    if (view->far - view->near < NEGLIGIBLE)
        return fail_input(error, "near (%.10g) must be below far (%.10g)", view->near, view->far);
    if (!view->orthographic && view->near < PARAM_LEAST_POSITIVE)
        return fail_input(error, "near (%.10g) must be above 0, unless ortho_size is given",
                          view->near);
    return aim(camera, view, error);
}
