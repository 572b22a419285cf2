// One frame: the times that it is made of, the passes for each, and post-processing.
#include "core/render/renderer.h"

#include <stdlib.h>
#include <string.h>

#include "core/math/exact_math.h"
#include "core/post/post_process.h"
#include "core/render/buffers.h"
#include "core/render/camera.h"
#include "core/render/mirror.h"
#include "core/render/shore.h"

struct Renderer {
    const Scene *scene;
    Snapshot snapshot;
    BufferPasses buffers;
    ShorePasses shores;
    MirrorPasses mirrors;
    CameraPasses camera;
    Framebuffer framebuffer;
    BloomMemory bloom;
};

Renderer *renderer_create(const Scene *scene, Error *error) {
    Renderer *renderer = memory_new(1, sizeof *renderer, error);
    if (!renderer)
        return NULL;
    renderer->scene = scene;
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
    shores_free(&renderer->shores);
    mirrors_free(&renderer->mirrors);
    camera_free(&renderer->camera);
    framebuffer_free(&renderer->framebuffer);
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

// The passes, in order. Each may read what those before it drew.
static bool draw_at(Renderer *renderer, double time, const Attachments *target, Error *error) {
    Snapshot *snapshot = &renderer->snapshot;
    return snapshot_take(snapshot, time, error) &&
           buffers_draw(&renderer->buffers, snapshot, error) &&
           shores_draw(&renderer->shores, snapshot, error) &&
           mirrors_draw(&renderer->mirrors, snapshot, error) &&
           camera_draw(&renderer->camera, snapshot, target, error);
}

// ---- Several times

// Adds the mean over the shutter's opening, times `weight`, to the framebuffer.
static bool expose(Renderer *renderer, double time, double weight, bool replace, Error *error) {
    const Scene *scene = renderer->scene;
    const int samples = scene->motion_blur.samples;
    const double open =
        scene->motion_blur.shutter / 360 * scene->fps.denominator / scene->fps.numerator;
    Attachments target = {.framebuffer = &renderer->framebuffer, .weight = weight / samples};
    for (int i = 0; i < samples; i++) {
        target.accumulates = !replace || i > 0;
        if (!draw_at(renderer, time + open * ((i + 0.5) / samples - 0.5), &target, error))
            return false;
    }
    return true;
}

// In a crossfaded loop, the share of what would follow the end: 1 at the start, 0 from a quarter
// on.
static double sequel_share(const Scene *scene, double time) {
    const double progress = (time - scene->start_time) / scene_duration(scene);
    return scene->loop == LOOP_CROSSFADE && progress >= 0 && progress < 0.25 ? 1 - 4 * progress : 0;
}

static bool post_at(const Scene *scene, double time, double sequel, Post *post, Error *error) {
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

static ToneMap tone_map_for(const Scene *scene, const Post *post) {
    return (ToneMap){.format = scene->format,
                     .gain = exact_exp2(post->exposure),
                     .vignette = post->vignette,
                     .curve = post->tonemap,
                     .straight = scene->format.has_alpha && scene->alpha == ALPHA_STRAIGHT,
                     .encode = scene->color_space == COLOR_SPACE_LINEAR,
                     .dither = post->dither};
}

bool renderer_draw(Renderer *renderer, double time, BandSink *sink, void *context, Error *error) {
    const Scene *scene = renderer->scene;
    const double sequel = sequel_share(scene, time);
    Post post;
    if (!post_at(scene, time, sequel, &post, error))
        return false;
    const PictureOutput output = {tone_map_for(scene, &post), sink, context};
    if (!post.has_bloom && sequel == 0 && scene->motion_blur.samples == 1)
        return draw_at(renderer, time, &(Attachments){.picture = &output}, error);

    const ImageFormat format = scene->format;
    Framebuffer *framebuffer = &renderer->framebuffer;
    if (framebuffer->channels == 0 && !framebuffer_create(framebuffer, format.width, format.height,
                                                          format.has_alpha ? 4 : 3, error))
        return false;
    if (!expose(renderer, time, 1 - sequel, true, error) ||
        (sequel > 0 && !expose(renderer, time + scene_duration(scene), sequel, false, error)))
        return false;
    PostProcess process = {.framebuffer = framebuffer, .output = &output};
    if (post.has_bloom &&
        !ISA_SELECT(bloom_compute)(&renderer->bloom, framebuffer, post.bloom, &process.glow, error))
        return false;
    return parallel_for(image_band_count(format), ISA_SELECT(post_process_band), &process, error);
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
