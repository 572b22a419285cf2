// Reads the lights, and works out what follows from the setting for the scene as a whole.
#include "core/loader/frame_state.h"

#include "core/loader/read.h"

// A moving camera is tried at up to this many frames while loading, and at the others when drawn.
enum { CAMERA_TRIALS = 10000 };

Builder setting_light(Builder draft, int index) {
    return builder_at(draft, offsetof(FrameStateKeys, lights) + index * sizeof(Light));
}

static bool read_lights(Loader *loader, const Node *lights, Builder draft) {
    FrameStateKeys *keys = (FrameStateKeys *)draft.fields;
    if (json_is_none(lights->json))
        return true;
    if (!cJSON_IsArray(lights->json))
        return node_reject(loader, lights, "a list of lights in [ ]", NULL);
    bool ok = true;
    NODE_FOR_EACH (light, lights) {
        if (light.index == MAX_LIGHTS)
            return node_fail(loader, &light, "over the limit of %d lights", MAX_LIGHTS);
        const Builder field = setting_light(draft, keys->light_count++);
        ok &= builder_reset(loader, &light_keys, field) &&
              read_members(loader, &light, &light_keys, "a light", NULL, field);
    }
    return ok;
}

static bool can_be_clear(Builder draft) {
    const Builder background = builder_at(draft, offsetof(FrameStateKeys, background));
    const Animated *animated = background.slots->animated;
    return (animated ? track_least(&animated->track, 3) : ((const Color *)background.fields)->a) <
           1;
}

static bool try_camera(Loader *loader, const Node *root) {
    const Scene *scene = loader->scene;
    const int count = scene->camera_moves ? scene->frame_count : 1;
    for (int frame = 0; frame < count; frame += divide_up(count, CAMERA_TRIALS)) {
        FrameState setting;
        if (!scene_frame_state(scene, scene_frame_time(scene, scene->first_frame + frame), &setting,
                               &loader->error))
            return loader_raise(loader, node_place(loader, root).text);
    }
    return true;
}

bool setting_read(Loader *loader, const Node *root, Builder draft) {
    const SceneKeys *written = (const SceneKeys *)draft.fields;
    const bool has_lights = read_lights(loader, &(Node){written->lights, root, 0}, draft);
    SceneKeys *keys = loader_lasting(loader, 1, sizeof *keys);
    if (!keys)
        return false;
    FrameStateKeys *setting = &keys->setting;
    *setting = written->setting;
    setting->camera.effect = NULL;
    builder_decode_colors(loader, &scene_keys, keys);
    for (int i = 0; i < setting->light_count; i++)
        builder_decode_colors(loader, &light_keys, &setting->lights[i]);

    const Animation *animation;
    const bool animates =
        builder_animate(loader, draft, sizeof *setting, NULL, setting, &animation);
    Post *post = &setting->post;
    post->has_bloom = post->bloom.radius > 0;
    post->hdr =
        post->has_bloom || post->tonemap != TONEMAP_NONE || post->exposure != 0 ||
        animation_touches(animation, offsetof(FrameStateKeys, post.exposure), sizeof(double));
    loader->store->setting = setting;
    loader->store->setting_animation = animation;
    loader->scene->format.has_alpha = can_be_clear(draft);
    loader->scene->camera_moves =
        animation_touches(animation, offsetof(FrameStateKeys, camera), sizeof(CameraKeys));
    return animates && loader->scene->frame_count > 0 && try_camera(loader, root) && has_lights;
}
