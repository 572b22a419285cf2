#include "core/sequence/video_frames.h"

#include <stdlib.h>

#include "core/image/alpha.h"
#include "core/image/blit.h"
#include "core/image/nv12.h"
#include "core/os/ordered_section.h"
#include "core/os/parallel.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "raw frames are written as they are");

static bool write_bytes(FrameStream *stream, const void *bytes, size_t size, Error *error) {
    stream->broken = !output_stream_write(stream->descriptor, stream->name, bytes, size, error);
    return !stream->broken;
}

static bool has_straight_alpha(const Scene *scene) {
    return scene->format.has_alpha && scene->alpha == ALPHA_STRAIGHT;
}

// ---- RGBA

typedef struct {
    FrameStream *stream;
    bool flatten, bleed; // what straight alpha needs in this format
    Image even;          // has pixels only if a side is odd
} RgbaFeed;

static bool write_rgba(void *context, int index, Image *image, Error *error) {
    (void)index;
    RgbaFeed *feed = context;
    if (feed->flatten)
        alpha_premultiply(image);
    if (feed->bleed &&
        !alpha_bleed(image, (Area){0, 0, image->format.width, image->format.height}, error))
        return false;
    if (feed->even.pixels) {
        image_blit_clamped(&feed->even, image);
        image = &feed->even;
    }
    return write_bytes(feed->stream, image->pixels, image_bytes(image->format), error);
}

bool video_frames_write_raw(const Selection *selection, FrameStream *stream, Ticker ticker,
                            Error *error) {
    RgbaFeed feed = {.stream = stream};
    return frame_loop_images(selection, FRAMES_IN_ORDER, write_rgba, &feed, ticker, error);
}

static bool feed_rgba(const Selection *selection, const VideoFormat *format, ImageFormat sent,
                      FrameStream *stream, Ticker ticker, Error *error) {
    // Lossy codecs blur colour across the edge of a shape, which must not bring in black.
    const bool straight = has_straight_alpha(selection->scene);
    RgbaFeed feed = {stream, .flatten = straight && !format->keeps_alpha,
                     .bleed = straight && format->alpha_pixels};
    const bool ok = (image_bytes(sent) == image_bytes(selection->scene->format) ||
                     image_create(&feed.even, sent, error)) &&
                    frame_loop_images(selection, FRAMES_IN_ORDER, write_rgba, &feed, ticker, error);
    image_free(&feed.even);
    return ok;
}

// ---- NV12, converted while each band is in the cache

typedef struct {
    const Selection *selection;
    ImageFormat sent;
    FrameStream *stream;
    Scratch *pictures; // for each thread
    OrderedSection section;
} Nv12Feed;

typedef struct {
    const Scene *scene;
    Nv12 picture;
} Nv12Frame;

static bool convert_band(void *context, const Band *band, Error *error) {
    (void)error;
    const Nv12Frame *frame = context;
    ISA_SELECT(nv12_from_band)
    (&frame->picture, band, frame->scene->format.width, has_straight_alpha(frame->scene));
    return true;
}

static bool write_nv12(void *context, int index, FrameWorker *worker, Error *error) {
    Nv12Feed *feed = context;
    const Selection *selection = feed->selection;
    Nv12Frame frame = {selection->scene, {feed->sent.width, feed->sent.height, NULL}};
    const size_t size = nv12_size(&frame.picture);
    frame.picture.bytes = scratch_reserve(&feed->pictures[parallel_thread()], size, error);
    const bool drawn =
        frame.picture.bytes &&
        frame_worker_draw(worker, selection_time(selection, selection->frames.items[index]),
                          convert_band, &frame, error);
    return frame_loop_await_turn(&feed->section, index, error) &&
           ordered_section_leave(&feed->section,
                                 drawn &&
                                     write_bytes(feed->stream, frame.picture.bytes, size, error));
}

static bool feed_nv12(const Selection *selection, ImageFormat sent, FrameStream *stream,
                      Ticker ticker, Error *error) {
    Nv12Feed feed = {selection, sent, stream,
                     memory_new(parallel_threads(), sizeof(Scratch), error), ORDERED_SECTION_INIT};
    const bool ok = feed.pictures && frame_loop(selection->scene, (int)selection->frames.count, 1,
                                                write_nv12, &feed, ticker, error);
    for (int i = 0; feed.pictures && i < parallel_threads(); i++)
        free(feed.pictures[i].block);
    free(feed.pictures);
    return ok;
}

bool video_frames_write(const Selection *selection, const VideoFormat *format, FrameStream *stream,
                        Ticker ticker, Error *error) {
    const VideoFrames frames = video_format_frames(format, selection->scene);
    return frames.is_nv12 ? feed_nv12(selection, frames.format, stream, ticker, error)
                          : feed_rgba(selection, format, frames.format, stream, ticker, error);
}
