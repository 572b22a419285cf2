// The loop over frames, and the memory that each frame in flight reuses.
#include "core/sequence/frame_loop.h"

#include <assert.h>
#include <stdlib.h>

#include "core/exr/encoder.h"
#include "core/image/png_encoder.h"
#include "core/os/parallel.h"
#include "core/output/stamp.h"
#include "core/scene/exposure.h"

// Bytes for all frames in flight. A frame that needs more runs alone, with every thread helping.
static const size_t memory_budget = (size_t)1280 << 20;

struct FrameWorker {
    const Scene *scene;
    ShadowCache *shadow_cache;
    Renderer *renderer;
    PngEncoder *encoder;
    ExrEncoder *exr_encoder;
    Image image;
};

typedef struct {
    FrameWorker *workers;
    FrameJob *job;
    void *context;
    Ticker ticker;
} Loop;

typedef struct {
    const Selection *selection;
    FrameOrder order;
    ImageSink *sink;
    void *context;
    OrderedSection section;
} ImageLoop;

double selection_time(const Selection *selection, int frame) {
    return frame == FRAME_AT_TIME ? selection->time : scene_frame_time(selection->scene, frame);
}

bool selection_is_at_time(const Selection *selection) {
    return selection->frames.count == 1 && selection->frames.items[0] == FRAME_AT_TIME;
}

bool selection_is_whole(const Selection *selection) {
    return selection->frames.count == (size_t)selection->scene->frame_count &&
           !selection_is_at_time(selection);
}

// Loading has proved a camera that stands still.
bool selection_check_times(const Selection *selection, Error *error) {
    const Scene *scene = selection->scene;
    for (size_t i = 0; scene->camera_moves && i < selection->frames.count; i++)
        if (!exposure_check(scene, selection_time(selection, selection->frames.items[i]), error))
            return false;
    return true;
}

bool selection_check_one_pass(const Selection *selection, const char *output, Error *error) {
    const AovSet aovs = selection->scene->aovs;
    return aov_set_is_single(aovs) ||
           fail_input(error,
                      "%s takes one pass, not %s; choose one with --passes, or render them all "
                      "to a name such as out/shot_####.exr",
                      output, aov_set_names(aovs).text);
}

static bool need_renderer(FrameWorker *worker, Error *error) {
    if (!worker->renderer)
        worker->renderer = renderer_create(worker->scene, worker->shadow_cache, error);
    return worker->renderer != NULL;
}

bool frame_worker_draw(FrameWorker *worker, double time, BandSink *sink, void *context,
                       Error *error) {
    return need_renderer(worker, error) &&
           renderer_draw(worker->renderer, time, sink, context, error);
}

Image *frame_worker_draw_image(FrameWorker *worker, double time, Error *error) {
    const bool ok =
        need_renderer(worker, error) &&
        (worker->image.pixels || image_create(&worker->image, worker->scene->format, error)) &&
        renderer_draw_image(worker->renderer, time, &worker->image, error);
    return ok ? &worker->image : NULL;
}

static bool compress_band(void *encoder, const Band *band, Error *error) {
    return png_encoder_add_band(encoder, band, error);
}

bool frame_worker_write_png(FrameWorker *worker, const Selection *selection, int frame, bool small,
                            OutputFile *file, Error *error) {
    assert(selection->scene == worker->scene);
    const double time = selection_time(selection, frame);
    const Stamp stamp = stamp_for_picture(worker->scene, frame, time, false);
    const PngText text = {STAMP_KEY, stamp.text};
    if (small) {
        const Image *image = frame_worker_draw_image(worker, time, error);
        return image && png_encode_small(image, text, output_file_write, file, error);
    }
    if (!worker->encoder)
        worker->encoder = png_encoder_create(worker->scene->format, error);
    return worker->encoder &&
           frame_worker_draw(worker, time, compress_band, worker->encoder, error) &&
           png_encoder_write(worker->encoder, text, output_file_write, file, error);
}

static ExrLayout layout_of_layers(const Scene *scene) {
    ExrLayout layout = {.width = scene->format.width, .height = scene->format.height};
    FOR_EACH_AOV (aov, scene->aovs)
        for (int c = 0; c < aov_layers[aov].channel_count; c++)
            layout.channels[layout.channel_count++] =
                (ExrChannel){aov_layers[aov].channels[c], aov_layers[aov].half};
    return layout;
}

// A framebuffer for each channel, and at worst two uncompressed copies: the chunks and the file.
int frame_worker_exr_copies(const Scene *scene) {
    const ExrLayout layout = layout_of_layers(scene);
    const size_t row_bytes =
        sizeof(float) * layout.channel_count * layout.width + 2 * exr_row_bytes(&layout);
    return (int)(row_bytes / image_row_bytes(scene->format)) + 1;
}

static bool compress_layers(void *encoder, const FloatBand *band, Error *error) {
    return exr_encoder_add_band(encoder, band, error);
}

bool frame_worker_write_exr(FrameWorker *worker, const Selection *selection, int frame,
                            OutputFile *file, Error *error) {
    const Scene *scene = worker->scene;
    assert(selection->scene == scene);
    const double time = selection_time(selection, frame);
    const Stamp stamp = stamp_for_picture(scene, frame, time, true);
    const ExrMetadata metadata = {STAMP_KEY, stamp.text, scene->fps.numerator,
                                  scene->fps.denominator};
    if (!worker->exr_encoder) {
        const ExrLayout layout = layout_of_layers(scene);
        worker->exr_encoder = exr_encoder_create(&layout, error);
    }
    return worker->exr_encoder && need_renderer(worker, error) &&
           renderer_draw_layers(worker->renderer, time, compress_layers, worker->exr_encoder,
                                error) &&
           exr_encoder_write(worker->exr_encoder, metadata, output_file_write, file, error);
}

static bool run_job(void *context, int index, Error *error) {
    const Loop *loop = context;
    if (!loop->job(loop->context, index, &loop->workers[parallel_thread()], error))
        return false;
    ticker_advance(loop->ticker);
    return true;
}

int frames_in_flight(size_t frame_bytes) {
    return (int)scalar_clamp((double)memory_budget / (double)frame_bytes, 1, parallel_threads());
}

bool frame_loop(const Scene *scene, int count, int image_copies, FrameJob *job, void *context,
                Ticker ticker, Error *error) {
    if (!scene_load_shaders(scene, renderer_is_sequential(scene) ? scene->frame_count : count,
                            error))
        return false;
    const bool alone = count == 1 || parallel_threads() == 1 || renderer_is_sequential(scene);
    const int in_flight =
        alone
            ? 1
            : frames_in_flight(renderer_memory(scene) + image_copies * image_bytes(scene->format));
    Loop loop = {memory_new(in_flight, sizeof(FrameWorker), error), job, context, ticker};
    if (!loop.workers)
        return false;
    ShadowCache shadow_cache = SHADOW_CACHE_INIT;
    for (int i = 0; i < in_flight; i++)
        loop.workers[i] = (FrameWorker){.scene = scene, .shadow_cache = &shadow_cache};
    const bool ok = parallel_jobs(count, in_flight, run_job, &loop, error);
    for (FrameWorker *worker = loop.workers; worker < loop.workers + in_flight; worker++) {
        if (worker->renderer)
            renderer_free(worker->renderer);
        if (worker->encoder)
            png_encoder_free(worker->encoder);
        exr_encoder_free(worker->exr_encoder);
        image_free(&worker->image);
    }
    free(loop.workers);
    shadow_cache_free(&shadow_cache);
    return ok;
}

// The earlier frame that failed has the lower index, so its error is the one reported.
bool frame_loop_await_turn(OrderedSection *section, int index, Error *error) {
    return ordered_section_enter(section, index) || fail_system(error, "an earlier frame failed");
}

static bool draw_for_sink(void *context, int index, FrameWorker *worker, Error *error) {
    ImageLoop *loop = context;
    const double time = selection_time(loop->selection, loop->selection->frames.items[index]);
    Image *image = frame_worker_draw_image(worker, time, error);
    if (loop->order == FRAMES_ANY_ORDER)
        return image && loop->sink(loop->context, index, image, error);
    return frame_loop_await_turn(&loop->section, index, error) &&
           ordered_section_leave(&loop->section,
                                 image && loop->sink(loop->context, index, image, error));
}

bool frame_loop_images(const Selection *selection, FrameOrder order, ImageSink *sink, void *context,
                       Ticker ticker, Error *error) {
    enum { IMAGE_COPIES = 3 }; // the picture, and room for a sink that decodes another
    ImageLoop loop = {selection, order, sink, context, ORDERED_SECTION_INIT};
    return frame_loop(selection->scene, (int)selection->frames.count, IMAGE_COPIES, draw_for_sink,
                      &loop, ticker, error);
}
