#include "core/scene/camera.h"

#include "core/math/exact_math.h"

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

static void aim_by_rotation(const CameraKeys *camera, Viewpoint *view) {
    const Affine orbit = rotation_of((Vec3){0, camera->orbit, 0}),
                 own = rotation_of(camera->rotation);
    const Affine axes = affine_compose(&orbit, &own);
    view->eye = affine_direction(&orbit, camera->position);
    view->right = axes.x;
    view->up = axes.y;
    view->forward = axes.z;
}

// The parent's place and rotation, without its scale, shear or mirroring.
static Affine rigid_part(const Affine *map) {
    const Vec3 z = vec3_unit(map->z), x = vec3_unit(vec3_cross(vec3_unit(map->y), z));
    return (Affine){x, vec3_cross(z, x), z, map->origin};
}

static Vec3 in_axes_of(const Affine *rigid, Vec3 direction) {
    return (Vec3){vec3_dot(rigid->x, direction), vec3_dot(rigid->y, direction),
                  vec3_dot(rigid->z, direction)};
}

// The camera is aimed along its parent's axes, so that it orbits about the parent's vertical.
static bool place(CameraKeys camera, const CameraRig *rig, double time, Viewpoint *view,
                  Error *error) {
    const Affine parent = attachment_transform(rig->parent, time), rigid = rigid_part(&parent);
    if (vec3_length(rigid.x) == 0)
        return fail_input(error, "its parent has collapsed, and gives it no direction");
    if (rig->parent.node) {
        camera.position = in_axes_of(&rigid, affine_direction(&parent, camera.position));
        camera.look_at = in_axes_of(&rigid, affine_direction(&parent, camera.look_at));
    }
    if (rig->target.node)
        camera.look_at = in_axes_of(
            &rigid, vec3_sub(attachment_transform(rig->target, time).origin, rigid.origin));
    if (rig->by_rotation)
        aim_by_rotation(&camera, view);
    else if (!aim(&camera, view, error))
        return false;
    if (rig->parent.node) {
        view->eye = affine_point(&rigid, view->eye);
        view->right = affine_direction(&rigid, view->right);
        view->up = affine_direction(&rigid, view->up);
        view->forward = affine_direction(&rigid, view->forward);
    }
    if (rig->framed_distance > 0)
        view->eye = vec3_sub(rig->framed_point, vec3_scale(view->forward, rig->framed_distance));
    return true;
}

bool viewpoint_of(const CameraKeys *camera, const CameraRig *rig, double time, Viewpoint *view,
                  Error *error) {
    const double half_angle = camera->fov / 720; // turns
    view->orthographic = camera->ortho_size > 0;
    view->half_height = view->orthographic     ? camera->ortho_size
                        : rig->half_height > 0 ? rig->half_height
                                               : exact_sin(half_angle) / exact_cos(half_angle);
    view->near = camera->near;
    view->far = camera->far;
    if (view->far - view->near < NEGLIGIBLE)
        return fail_input(error, "near (%.10g) must be below far (%.10g)", view->near, view->far);
    if (!view->orthographic && view->near < PARAM_LEAST_POSITIVE)
        return fail_input(error, "near (%.10g) must be above 0, unless ortho_size is given",
                          view->near);
    return place(*camera, rig, time, view, error);
}
