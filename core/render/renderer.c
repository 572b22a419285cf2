// One frame: the times that it is made of, the passes for each, and post-processing.
#include "core/render/renderer.h"

#include <stdlib.h>
#include <string.h>

#include "core/math/exact_math.h"
#include "core/post/layer_output.h"
#include "core/post/post_process.h"
#include "core/render/ambient.h"
#include "core/render/buffers.h"
#include "core/render/camera.h"
#include "core/render/data_pass.h"
#include "core/render/mirror.h"
#include "core/render/shadows.h"
#include "core/render/shore.h"
#include "core/scene/exposure.h"

struct Renderer {
    const Scene *scene;
    Snapshot snapshot;
    BufferPasses buffers;
    AmbientPasses ambient;
    ShadowPasses shadows;
    ShorePasses shores;
    MirrorPasses mirrors;
    CameraPasses camera;
    DataPasses data;
    Framebuffer framebuffers[AOV_COUNT]; // made when first needed
    BloomMemory bloom;
};

Renderer *renderer_create(const Scene *scene, ShadowCache *shadow_cache, Error *error) {
    Renderer *renderer = memory_new(1, sizeof *renderer, error);
    if (!renderer)
        return NULL;
    renderer->scene = scene;
    renderer->shadows.cache = shadow_cache;
    if (snapshot_create(&renderer->snapshot, scene, error))
        return renderer;
    renderer_free(renderer);
    return NULL;
}

void renderer_free(Renderer *renderer) {
    if (!renderer)
        return;
    snapshot_free(&renderer->snapshot);
    buffers_free(&renderer->buffers);
    ambient_free(&renderer->ambient);
    shadows_free(&renderer->shadows);
    shores_free(&renderer->shores);
    mirrors_free(&renderer->mirrors);
    camera_free(&renderer->camera);
    data_passes_free(&renderer->data);
    for (Aov aov = 0; aov < AOV_COUNT; aov++)
        framebuffer_free(&renderer->framebuffers[aov]);
    bloom_memory_free(&renderer->bloom);
    free(renderer);
}

bool renderer_is_sequential(const Scene *scene) {
    for (int i = 0; i < scene->material_count; i++)
        if (buffers_remember(&scene->materials[i]))
            return true;
    return false;
}

// ---- One time

// The passes that the camera's rely on, in order. Each may read what those before it drew.
static bool prepare_at(Renderer *renderer, double time, Error *error) {
    Snapshot *snapshot = &renderer->snapshot;
    return snapshot_take(snapshot, time, error) &&
           buffers_draw(&renderer->buffers, snapshot, error) &&
           environment_draw(&renderer->ambient, snapshot, error) &&
           shadows_draw(&renderer->shadows, snapshot, error) &&
           occlusion_draw(&renderer->ambient, snapshot, error) &&
           shores_draw(&renderer->shores, snapshot, error) &&
           mirrors_draw(&renderer->mirrors, snapshot, error);
}

static bool draw_aov(Renderer *renderer, Aov aov, const Attachments *target, Error *error) {
    return aov == AOV_COLOR
               ? camera_draw(&renderer->camera, &renderer->snapshot, target, error)
               : data_pass_draw(&renderer->data, &renderer->snapshot, aov, target, error);
}

// Adds the AOVs, times `weight`, to their framebuffers.
static bool draw_framebuffers(Renderer *renderer, AovSet aovs, double weight, bool replace,
                              Error *error) {
    const ImageFormat format = renderer->scene->format;
    FOR_EACH_AOV (aov, aovs) {
        Framebuffer *framebuffer = &renderer->framebuffers[aov];
        const Attachments target = {
            .framebuffer = framebuffer, .weight = weight, .accumulates = !replace};
        if (framebuffer->channels == 0 &&
            !framebuffer_create(framebuffer, format.width, format.height,
                                aov_drawn_channels(aov, format.has_alpha), error))
            return false;
        if (!draw_aov(renderer, aov, &target, error))
            return false;
    }
    return true;
}

static bool accumulate(Renderer *renderer, AovSet aovs, double time, double weight, bool replace,
                       Error *error) {
    return !aovs || (prepare_at(renderer, time, error) &&
                     draw_framebuffers(renderer, aovs, weight, replace, error));
}

// ---- Several times

static bool needs_one_time(const Scene *scene, double time) {
    return !(scene->aovs & ~UNAVERAGED_AOVS) ||
           (scene->motion_blur.samples == 1 && exposure_crossfade_weight(scene, time) == 0);
}

// The time of what cannot be averaged: in a crossfade, that of the picture which weighs more.
static double dominant_time(const Scene *scene, double time) {
    return exposure_crossfade_weight(scene, time) > 0.5 ? time + scene_duration(scene) : time;
}

// Accumulates the mean over the shutter's opening.
static bool expose(Renderer *renderer, AovSet aovs, double time, double weight, bool replace,
                   Error *error) {
    const int samples = renderer->scene->motion_blur.samples;
    for (int i = 0; i < samples; i++)
        if (!accumulate(renderer, aovs, exposure_sample_time(renderer->scene, time, i),
                        weight / samples, replace && i == 0, error))
            return false;
    return true;
}

static bool fill_framebuffers(Renderer *renderer, double time, Error *error) {
    const Scene *scene = renderer->scene;
    if (needs_one_time(scene, time))
        return accumulate(renderer, scene->aovs, dominant_time(scene, time), 1, true, error);
    const AovSet averaged = scene->aovs & ~UNAVERAGED_AOVS;
    const double sequel = exposure_crossfade_weight(scene, time);
    return expose(renderer, averaged, time, 1 - sequel, true, error) &&
           (sequel == 0 ||
            expose(renderer, averaged, time + scene_duration(scene), sequel, false, error)) &&
           accumulate(renderer, scene->aovs & ~averaged, dominant_time(scene, time), 1, true,
                      error);
}

// ---- Post-processing

// For the first AOV, so none unless that is the colour.
static bool post_at(const Scene *scene, double time, Post *post, Error *error) {
    *post = (Post){0};
    if (!(scene->aovs & COLOR_ONLY))
        return true;
    const double sequel = exposure_crossfade_weight(scene, time);
    FrameState now, later;
    if (!scene_frame_state(scene, time, &now, error) ||
        !scene_frame_state(scene, sequel > 0 ? time + scene_duration(scene) : time, &later, error))
        return false;
    *post = now.post;
    post->exposure = scalar_mix(post->exposure, later.post.exposure, sequel);
    post->vignette = scalar_mix(post->vignette, later.post.vignette, sequel);
    post->bloom.threshold = scalar_mix(post->bloom.threshold, later.post.bloom.threshold, sequel);
    post->bloom.intensity = scalar_mix(post->bloom.intensity, later.post.bloom.intensity, sequel);
    post->bloom.radius = scalar_mix(post->bloom.radius, later.post.bloom.radius, sequel);
    return true;
}

static ToneMap tone_map_for_layer(const Scene *scene, const Post *post) {
    ToneMap map = {.format = scene->format,
                   .gain = exact_exp2(post->exposure),
                   .vignette = post->vignette,
                   .decode = scene->aovs & COLOR_ONLY && scene->color_space == COLOR_SPACE_GAMMA};
    map.format.depth = FLOAT_DEPTH;
    return map;
}

static ToneMap tone_map_for_picture(const Scene *scene, const Post *post) {
    return (ToneMap){.format = scene->format,
                     .gain = exact_exp2(post->exposure),
                     .vignette = post->vignette,
                     .curve = post->tonemap,
                     .straight = scene->format.has_alpha && scene->alpha == ALPHA_STRAIGHT,
                     .encode = scene->color_space == COLOR_SPACE_LINEAR,
                     .dither = post->dither};
}

static bool tone_map_for_data(const Scene *scene, double time, ToneMap *map, Error *error) {
    FrameState state;
    if (!scene_frame_state(scene, dominant_time(scene, time), &state, error))
        return false;
    *map = (ToneMap){.format = scene->format,
                     .aov = aov_set_first(scene->aovs),
                     .near = state.viewpoint.near,
                     .far = state.viewpoint.far};
    return true;
}

// ---- Frames

// The scene's first AOV goes to `output`, after any others have reached their framebuffers. It
// needs a framebuffer of its own only for bloom or for the mean of several times.
static bool draw_frame(Renderer *renderer, double time, const Post *post,
                       const PictureOutput *output, Error *error) {
    const Scene *scene = renderer->scene;
    const Aov first = aov_set_first(scene->aovs);
    if (!post->has_bloom && needs_one_time(scene, time))
        return prepare_at(renderer, dominant_time(scene, time), error) &&
               draw_framebuffers(renderer, scene->aovs & ~(1U << first), 1, true, error) &&
               draw_aov(renderer, first, &(Attachments){.picture = output}, error);
    PostProcess process = {.framebuffer = &renderer->framebuffers[first], .output = output};
    return fill_framebuffers(renderer, time, error) &&
           (!post->has_bloom || ISA_SELECT(bloom_compute)(&renderer->bloom, process.framebuffer,
                                                          post->bloom, &process.glow, error)) &&
           parallel_for(image_band_count(scene->format), ISA_SELECT(post_process_band), &process,
                        error);
}

bool renderer_draw(Renderer *renderer, double time, BandSink *sink, void *context, Error *error) {
    const Scene *scene = renderer->scene;
    assert(aov_set_is_single(scene->aovs) && !renderer->snapshot.forces_hdr);
    Post post;
    if (!post_at(scene, time, &post, error))
        return false;
    PictureOutput output = {tone_map_for_picture(scene, &post), sink, context};
    return (scene->aovs == COLOR_ONLY || tone_map_for_data(scene, time, &output.tone_map, error)) &&
           draw_frame(renderer, time, &post, &output, error);
}

static bool copy_band(void *context, const Band *band, Error *error) {
    (void)error;
    const Image *image = context;
    const size_t row_bytes = image_row_bytes(image->format);
    for (int y = 0; y < band->rows; y++)
        memcpy(image->pixels + (band->top + y) * row_bytes, band->pixels + y * band->stride,
               row_bytes);
    return true;
}

bool renderer_draw_image(Renderer *renderer, double time, Image *image, Error *error) {
    return renderer_draw(renderer, time, copy_band, image, error);
}

bool renderer_draw_layers(Renderer *renderer, double time, FloatBandSink *sink, void *context,
                          Error *error) {
    const Scene *scene = renderer->scene;
    assert(renderer->snapshot.forces_hdr || renderer->snapshot.number == 0);
    renderer->snapshot.forces_hdr = true;
    Post post;
    if (!post_at(scene, time, &post, error))
        return false;
    const ToneMap tone_map = tone_map_for_layer(scene, &post);
    LayerOutput layers = {scene->aovs, tone_map.format, renderer->framebuffers, sink, context};
    const PictureOutput output = {tone_map, layer_output_add_band, &layers};
    return draw_frame(renderer, time, &post, &output, error);
}
