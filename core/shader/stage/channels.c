// A parameter that is not an image has a Texture without texels, which says how it is sampled.
#include "core/shader/stage/channels.h"

#include <assert.h>

#include "core/texture/cube_map.h"

static const char scene_depth[] = "sfx_scene_depth";

bool channel_defaults_to_picture(const char *name) {
    return strcmp(name, "iChannel0") == 0 || strcmp(name, "u_tex0") == 0 ||
           strcmp(name, "u_scene") == 0;
}

static ChannelSource source_of(const char *name, const TextureUse *use, PipelineRole role) {
    const bool is_empty = !use->texture && use->word == CHANNEL_IMAGE;
    return is_empty && role == ROLE_POST_EFFECT && channel_defaults_to_picture(name)
               ? CHANNEL_PICTURE
               : (ChannelSource)use->word;
}

Vec2 channel_size(const char *name, const TextureUse *use, const PipelineContext *context) {
    const ChannelSource source = source_of(name, use, context->target.role);
    if (source == CHANNEL_AUDIO)
        return (Vec2){ANALYSER_WIDTH, 2};
    if (source != CHANNEL_IMAGE)
        return (Vec2){context->camera->width, context->camera->height};
    if (!use->texture)
        return (Vec2){0, 0};
    const Texture *image = use->texture->faces ? use->texture->faces : use->texture;
    return (Vec2){image->levels[0].width, image->levels[0].height};
}

void channel_describe(const char *name, const StageInputs *inputs, const void *settings,
                      bool reads_mipmaps, Pipeline *pipeline) {
    const Uniform *uniform = stage_inputs_find(inputs, name);
    if (!uniform) {
        pipeline->uses |= strcmp(name, scene_depth) == 0 ? USES_SCENE_DEPTH : USES_SCENE_COLOR;
        return;
    }
    const TextureUse *use = uniform_texture(uniform, settings);
    if (use->word == CHANNEL_AUDIO)
        pipeline->uses |= USES_TIME;
    if (use->word >= CHANNEL_BUFFER_A) {
        const unsigned bit = 1u << (use->word - CHANNEL_BUFFER_A);
        pipeline->buffers_read |= bit;
        if (reads_mipmaps && use->texture->filter == FILTER_TRILINEAR)
            pipeline->buffers_mipmapped |= bit;
    }
}

// As on the site, the spectrum is the lower row, and only red holds anything.
static const Texture *audio_texture(const ShaderAudio *audio, const PipelineContext *context) {
    struct {
        Texture texture;
        float texels[2][ANALYSER_WIDTH][4];
    } *made = arena_new(context->arena, 1, sizeof *made, context->error);
    if (!made)
        return NULL;
    AnalyserView view;
    waveform_analyse(&audio->waveform, context->time + audio->offset, &view);
    for (int x = 0; x < ANALYSER_WIDTH; x++) {
        made->texels[0][x][0] = view.spectrum[x];
        made->texels[1][x][0] = view.wave[x];
        made->texels[0][x][3] = made->texels[1][x][3] = 1;
    }
    made->texture =
        (Texture){.format = TEXTURE_RGBA_FLOAT,
                  .wrap = WRAP_CLAMP,
                  .filter = FILTER_BILINEAR,
                  .level_count = 1,
                  .levels = {{ANALYSER_WIDTH, 2, ANALYSER_WIDTH, .floats = made->texels[0][0]}}};
    return &made->texture;
}

// The same float texels, sampled in another way.
static const Texture *resampled(const Texture *drawn, const Texture *sampling,
                                const PipelineContext *context) {
    Texture *view = arena_new(context->arena, 1, sizeof *view, context->error);
    if (!view)
        return NULL;
    *view = *drawn;
    view->wrap = sampling->wrap;
    view->filter = sampling->filter;
    if (view->filter != FILTER_TRILINEAR)
        view->level_count = 1;
    else if (view->level_count == 1)
        view->filter = FILTER_BILINEAR;
    return view;
}

static bool bind_parameter(const char *name, const TextureUse *use, const ShaderAudio *audio,
                           const PipelineContext *context, TextureBinding *binding) {
    const ChannelSource source = source_of(name, use, context->target.role);
    const Texture **texture = &binding->faces[0];
    if (source == CHANNEL_AUDIO)
        return (*texture = audio_texture(audio, context)) != NULL;
    if (source == CHANNEL_PICTURE) {
        *texture = context->inputs.picture;
    } else if (source >= CHANNEL_BUFFER_A) {
        assert(use->texture);
        const Texture *buffer = context->inputs.buffers[source - CHANNEL_BUFFER_A];
        return !buffer || (*texture = resampled(buffer, use->texture, context)) != NULL;
    } else if (use->texture && use->texture->faces) {
        for (int i = 0; i < CUBE_FACES; i++)
            binding->faces[i] = &use->texture->faces[i];
    } else {
        *texture = use->texture;
    }
    return true;
}

bool channel_bind(const char *name, const StageInputs *inputs, const void *settings,
                  const PipelineContext *context, TextureBinding *binding) {
    const Uniform *uniform = stage_inputs_find(inputs, name);
    *binding = (TextureBinding){.tiling = {1, 1}};
    if (!uniform) {
        binding->faces[0] = strcmp(name, scene_depth) == 0 ? context->inputs.scene_depth
                                                           : context->inputs.scene_color;
        return true;
    }
    const TextureUse *use = uniform_texture(uniform, settings);
    if (use->texture)
        *binding = (TextureBinding){.tiling = {use->tiling.x, use->tiling.y},
                                    .offset = {texture_reduce(use->texture, use->offset.x),
                                               texture_reduce(use->texture, use->offset.y)}};
    return bind_parameter(name, use, inputs->audio, context, binding);
}
