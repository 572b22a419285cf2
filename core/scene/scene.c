// What a loaded scene holds at a given time: the camera, the lights and the objects' poses.
#include "core/scene/scene.h"

#include <string.h>

#include "core/math/exact_math.h"
#include "core/scene/store.h"

// Lengths below this, of a difference of points or a cross product of unit vectors, are rounding.
#define NEGLIGIBLE 1e-9

double scene_frame_time(const Scene *scene, int frame) {
    const double steps = (double)frame - scene->first_frame;
    return scene->start_time + steps * scene->fps.denominator / scene->fps.numerator;
}

double scene_duration(const Scene *scene) {
    return (double)scene->frame_count * scene->fps.denominator / scene->fps.numerator;
}

// About z, then x, then y.
static Affine rotation_of(Vec3 degrees) {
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
    return (Pose){map, placement->order};
}

Pose scene_pose(const SceneObject *object, double time) {
    const Motion *motion = object->motion;
    if (!motion)
        return object->pose;
    Placement placement = *motion->placement;
    animation_apply(motion->animation, time, &placement);
    return pose_of(&placement, &motion->variation);
}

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

static bool viewpoint_of(const CameraKeys *camera, Viewpoint *view, Error *error) {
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

bool scene_frame_state(const Scene *scene, double time, FrameState *setting, Error *error) {
    FrameStateKeys keys = *scene->store->setting;
    animation_apply(scene->store->setting_animation, time, &keys);
    *setting = (FrameState){.background = keys.background,
                            .ambient = keys.ambient,
                            .fog = keys.fog,
                            .light_count = keys.light_count,
                            .post = keys.post};
    memcpy(setting->lights, keys.lights, sizeof keys.lights);
    if (viewpoint_of(&keys.camera, &setting->viewpoint, error))
        return true;
    return scene->camera_moves ? fail_within(error, "camera: at t = %.10g", time)
                               : fail_within(error, "camera");
}
