// What a loaded scene holds at a given time: the camera, the lights and the materials. For objects,
// see poses.h.
#include "core/scene/scene.h"

#include <string.h>

#include "core/scene/store.h"
#include "core/texture/plain.h"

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

static Light placed_light(Light light, Attachment parent, double time) {
    if (parent.node) {
        const Affine space = attachment_transform(parent, time);
        light.direction = affine_direction(&space, light.direction);
        if (light.type != LIGHT_DIRECTIONAL)
            light.position = affine_point(&space, light.position);
    }
    return light;
}

bool scene_frame_state(const Scene *scene, double time, FrameState *frame_state, Error *error) {
    FrameStateKeys keys = *scene->store->frame_state;
    animation_apply(scene->store->frame_state_animation, time, &keys);
    *frame_state = (FrameState){.background = keys.background,
                                .ambient = keys.ambient_is_sky ? keys.background : keys.ambient,
                                .ambient_from_background = keys.ambient_is_sky && scene->background,
                                .fog_from_background = keys.fog_is_sky && scene->background,
                                .ambient_occlusion = keys.ambient_occlusion,
                                .fog = keys.fog,
                                .light_count = keys.light_count,
                                .post = keys.post};
    if (keys.fog_is_sky)
        frame_state->fog.color = keys.background;
    for (int i = 0; i < keys.light_count; i++)
        frame_state->lights[i] =
            placed_light(keys.lights[i].light, scene->store->light_parents[i], time);
    if (viewpoint_of(&keys.camera, &scene->store->camera_rig, time, &frame_state->viewpoint, error))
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

static bool redraw_plain_texture(TextureUse *use, Arena *arena, Error *error) {
    const StoredTexture *stored = (const StoredTexture *)use->texture;
    Texture *texture = arena_new(arena, 1, sizeof *texture, error);
    Texel *texels = arena_new(arena, PLAIN_TEXELS, sizeof *texels, error);
    if (!texture || !texels)
        return false;
    *texture = stored->texture;
    texture_set_plain(texture, use->color, stored->decodes, texels);
    use->texture = texture;
    return true;
}

const void *material_settings_at(const Material *material, double time, Arena *arena,
                                 Error *error) {
    const Animation *animation = material->animation;
    if (!animation)
        return material->settings ? material->settings : "";
    const size_t size = material->type->params.struct_size;
    char *settings = arena_new(arena, 1, size, error);
    if (!settings)
        return NULL;
    animation_apply(animation, time, memcpy(settings, material->settings, size));
    for (int i = 0; i < animation->count; i++) {
        const Binding *binding = &animation->bindings[i];
        if (binding->param == &texture_color &&
            !redraw_plain_texture((TextureUse *)(settings + binding->offset - texture_color.offset),
                                  arena, error))
            return NULL;
    }
    return settings;
}
