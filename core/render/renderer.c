// One frame: the times that it is made of, the passes for each, and post-processing.
#include "core/render/renderer.h"

#include <stdlib.h>
#include <string.h>

#include "core/math/exact_math.h"
#include "core/render/bloom.h"
#include "core/render/mirror.h"
#include "core/render/shaders.h"
#include "core/render/waterline.h"

struct Renderer {
    const Scene *scene;
    Snapshot snapshot;
    PassMemory main_memory, mirror_memory;
    Mirror mirrors[MAX_PLANES];
    Waterline waterlines[MAX_PLANES];
    Canvas canvas;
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
    pass_memory_free(&renderer->main_memory);
    pass_memory_free(&renderer->mirror_memory);
    for (int i = 0; i < MAX_PLANES; i++) {
        mirror_free(&renderer->mirrors[i]);
        waterline_free(&renderer->waterlines[i]);
    }
    canvas_free(&renderer->canvas);
    bloom_memory_free(&renderer->bloom);
    free(renderer);
}

// ---- One time

static bool prepare_shaders(Renderer *renderer, Error *error) {
    Snapshot *snapshot = &renderer->snapshot;
    const Shader *mirrored[MAX_PLANES];
    int mirrors = 0, shores = 0;
    for (size_t i = 0; i < snapshot->shaders.count; i++) {
        Shader *shader = &snapshot->shaders.items[i];
        if (!shader->visible)
            continue;
        const Reflection *reflection = NULL;
        const Shore *shore = NULL;
        if (mirror_is_seen(snapshot, shader)) {
            if (mirrors == MAX_PLANES)
                return fail_input(error, "a frame shows more than the limit of %d mirrors",
                                  MAX_PLANES);
            reflection = &renderer->mirrors[mirrors].reflection;
            mirrored[mirrors++] = shader;
        }
        if (shader->needs.shore_width > 0 && !renderer->scene->has_camera_effect) {
            if (shores == MAX_PLANES)
                return fail_input(error,
                                  "a frame shows more than the limit of %d waters with an \"auto\" "
                                  "shore; give some \"depth\": \"none\"",
                                  MAX_PLANES);
            if (!waterline_update(&renderer->waterlines[shores], snapshot, shader, error))
                return false;
            shore = &renderer->waterlines[shores++].shore;
        }
        if (!shader_prepare(snapshot, shader, reflection, shore, error))
            return false;
    }
    for (int i = 0; i < mirrors; i++)
        if (!mirror_draw(&renderer->mirrors[i], snapshot, mirrored[i], &renderer->mirror_memory,
                         error))
            return false;
    return true;
}

static bool draw_at(Renderer *renderer, double time, Pass pass, Error *error) {
    pass.snapshot = &renderer->snapshot;
    return snapshot_take(&renderer->snapshot, time, error) && prepare_shaders(renderer, error) &&
           pass_draw(&pass, &renderer->snapshot.view, &renderer->main_memory, error);
}

// ---- Several times

// Adds the mean over the shutter's opening, times `weight`, to the canvas.
static bool expose(Renderer *renderer, double time, double weight, bool replace, Error *error) {
    const Scene *scene = renderer->scene;
    const int samples = scene->motion_blur.samples;
    const double open =
        scene->motion_blur.shutter / 360 * scene->fps.denominator / scene->fps.numerator;
    Pass pass = {
        .canvas = &renderer->canvas, .weight = weight / samples, .finish.format = scene->format};
    for (int i = 0; i < samples; i++) {
        pass.replace = replace && i == 0;
        if (!draw_at(renderer, time + open * ((i + 0.5) / samples - 0.5), pass, error))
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

static Finish finish_for(const Scene *scene, const Post *post) {
    return (Finish){.format = scene->format,
                    .gain = exact_exp2(post->exposure),
                    .vignette = post->vignette,
                    .tonemap = post->tonemap,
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
    const Finish finish = finish_for(scene, &post);
    if (!post.has_bloom && sequel == 0 && scene->motion_blur.samples == 1)
        return draw_at(renderer, time,
                       (Pass){.finish = finish, .sink = sink, .sink_context = context}, error);

    const ImageFormat format = scene->format;
    Canvas *canvas = &renderer->canvas;
    if (canvas->channels == 0 &&
        !canvas_create(canvas, format.width, format.height, format.has_alpha ? 4 : 3, error))
        return false;
    if (!expose(renderer, time, 1 - sequel, true, error) ||
        (sequel > 0 && !expose(renderer, time + scene_duration(scene), sequel, false, error)))
        return false;
    Development development = {canvas, {0}, finish, sink, context};
    if (post.has_bloom &&
        !ISA_SELECT(bloom_compute)(&renderer->bloom, canvas, post.bloom, &development.glow, error))
        return false;
    return parallel_for(image_band_count(format), ISA_SELECT(develop_band), &development, error);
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
