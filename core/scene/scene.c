// What a loaded scene holds at a given time: the camera, the lights and the objects' poses.
#include "core/scene/scene.h"

#include <string.h>

#include "core/scene/store.h"

double scene_frame_time(const Scene *scene, int frame) {
    const double steps = (double)frame - scene->first_frame;
    return scene->start_time + steps * scene->fps.denominator / scene->fps.numerator;
}

long long scene_nearest_frame(const Scene *scene, double time) {
    const double frames = (time - scene->start_time) * ratio_value(scene->fps);
    return (long long)scalar_clamp(floor(frames + 0.5), -0x1p62, 0x1p62);
}

double scene_duration(const Scene *scene) {
    return (double)scene->frame_count * scene->fps.denominator / scene->fps.numerator;
}

Pose scene_pose(const SceneObject *object, double time) {
    const Motion *motion = object->motion;
    if (!motion)
        return object->pose;
    Placement placement = *motion->placement;
    animation_apply(motion->animation, time, &placement);
    return pose_of(&placement, &motion->variation);
}

bool scene_frame_state(const Scene *scene, double time, FrameState *frame_state, Error *error) {
    FrameStateKeys keys = *scene->store->frame_state;
    animation_apply(scene->store->frame_state_animation, time, &keys);
    *frame_state = (FrameState){.background = keys.background,
                                .ambient = keys.ambient,
                                .fog = keys.fog,
                                .light_count = keys.light_count,
                                .post = keys.post};
    memcpy(frame_state->lights, keys.lights, sizeof keys.lights);
    if (viewpoint_of(&keys.camera, &frame_state->viewpoint, error))
        return true;
    return scene->camera_moves ? fail_within(error, "camera: at t = %.10g", time)
                               : fail_within(error, "camera");
}

bool scene_load_shaders(const Scene *scene, int frames, Error *error) {
    static const int shaded_samples[] = {
        [ANTIALIAS_NONE] = 1, [ANTIALIAS_EDGES] = 1, [ANTIALIAS_FULL] = 4, [ANTIALIAS_BEST] = 16};
    const double samples = (double)scene->format.width * scene->format.height *
                           shaded_samples[scene->antialias] * scene->motion_blur.samples;
    return shader_set_load(&scene->store->shaders, samples * frames, error);
}
