// Reads the lights, and works out what follows from the frame state for the scene as a whole.
#include "core/loader/frame_state.h"

#include "core/loader/bindings.h"
#include "core/loader/camera.h"
#include "core/loader/read.h"

// A moving camera is checked at up to this many frames while loading, and at the rest when drawn.
enum { CAMERA_TRIALS = 10000 };

Builder frame_state_light(Builder builder, int index) {
    return builder_at(builder, offsetof(FrameStateKeys, lights) + index * sizeof(LightKeys));
}

static bool read_lights(Loader *loader, const Node *lights, Builder builder) {
    FrameStateKeys *keys = (FrameStateKeys *)builder.fields;
    if (json_is_none(lights->json))
        return true;
    if (!cJSON_IsArray(lights->json))
        return node_reject(loader, lights, "a list of lights in [ ]", NULL);
    bool ok = true;
    NODE_FOR_EACH (light, lights) {
        if (light.index == MAX_LIGHTS)
            return node_fail(loader, &light, "over the limit of %d lights", MAX_LIGHTS);
        const Builder field = frame_state_light(builder, keys->light_count++);
        ok &= builder_reset(loader, &light_keys, field) &&
              read_members(loader, &light, &light_keys, "a light", NULL, field);
    }
    return ok;
}

static bool can_be_clear(Builder builder) {
    const Builder background = builder_at(builder, offsetof(FrameStateKeys, background));
    const Animated *animated = background.info->animated;
    return (animated ? track_minimum(&animated->track, 3) : ((const Color *)background.fields)->a) <
           1;
}

bool frame_state_try_camera(Loader *loader, const Node *root) {
    const Scene *scene = loader->scene;
    const int count = scene->camera_moves ? scene->frame_count : 1;
    for (int frame = 0; frame < count; frame += divide_up(count, CAMERA_TRIALS)) {
        FrameState frame_state;
        if (!scene_frame_state(scene, scene_frame_time(scene, scene->first_frame + frame),
                               &frame_state, &loader->error))
            return loader_raise(loader, node_place(loader, root).text);
    }
    return true;
}

bool frame_state_read(Loader *loader, const Node *root, Builder builder) {
    const SceneKeys *written = (const SceneKeys *)builder.fields;
    const bool has_lights = read_lights(loader, &(Node){written->lights, root, 0}, builder);
    SceneKeys *keys = loader_lasting(loader, 1, sizeof *keys);
    if (!keys)
        return false;
    FrameStateKeys *frame_state = &keys->frame_state;
    *frame_state = written->frame_state;
    frame_state->camera.effect = frame_state->camera.overlay = NULL;
    const Node ambient = node_member(root, "ambient"), fog = node_member(root, "fog");
    const Node fog_color = node_member(&fog, "color");
    frame_state->ambient_is_sky = node_is_sky(&ambient);
    frame_state->fog_is_sky = node_is_sky(&fog_color);
    frame_state->post.effects = NULL;
    builder_decode_colors(loader, &scene_keys, keys);
    for (int i = 0; i < frame_state->light_count; i++)
        builder_decode_colors(loader, &light_keys, &frame_state->lights[i]);

    const Animation *animation;
    const bool animates =
        builder_animate(loader, builder, sizeof *frame_state, NULL, frame_state, &animation);
    Post *post = &frame_state->post;
    post->has_bloom = post->bloom.radius > 0;
    post->hdr =
        post->has_bloom || post->tonemap != TONEMAP_NONE || post->exposure != 0 ||
        animation_touches(animation, offsetof(FrameStateKeys, post.exposure), sizeof(double));
    loader->store->frame_state = frame_state;
    loader->store->frame_state_animation = animation;
    loader->scene->format.has_alpha = can_be_clear(builder);
    loader->scene->camera_moves =
        animation_touches(animation, offsetof(FrameStateKeys, camera), sizeof(CameraKeys));
    return animates && loader->scene->frame_count > 0 &&
           (camera_needs_objects(root) || frame_state_try_camera(loader, root)) && has_lights;
}
