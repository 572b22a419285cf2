// Spreads the frames of a selection over the threads, with as many in flight as memory allows.
#pragma once

#include "core/os/ordered_section.h"
#include "core/os/output_file.h"
#include "core/output/frame_list.h"
#include "core/render/renderer.h"

// The pictures that a command works on: numbered frames, or FRAME_AT_TIME alone.
typedef struct {
    const Scene *scene;
    FrameList frames;
    double time; // of FRAME_AT_TIME
} Selection;

double selection_time(const Selection *selection, int frame);
bool selection_is_at_time(const Selection *selection);
bool selection_is_whole(const Selection *selection); // every frame of the scene

// Fails as drawing would, if the camera is impossible in one of the pictures.
bool selection_check_times(const Selection *selection, Error *error);

// Fails if the scene has several AOVs. `output` is what cannot hold them, such as "a sheet".
bool selection_check_one_pass(const Selection *selection, const char *output, Error *error);

// Told of each finished frame, from any thread. A NULL function is not called.
typedef struct {
    void (*advance)(void *context);
    void *context;
} Ticker;

static inline void ticker_advance(Ticker ticker) {
    if (ticker.advance)
        ticker.advance(ticker.context);
}

// Takes the picture of selection->frames.items[index]. It is lent for the length of the call, and
// may be changed.
typedef bool ImageSink(void *context, int index, Image *image, Error *error);

typedef enum {
    FRAMES_ANY_ORDER, // calls overlap; parallel_thread() indexes the caller's scratch memory
    FRAMES_IN_ORDER,  // one call at a time, by rising index
} FrameOrder;

// Draws each frame in memory. Failure or a false from `sink` stops the loop.
bool frame_loop_images(const Selection *selection, FrameOrder order, ImageSink *sink, void *context,
                       Ticker ticker, Error *error);

// The memory of one frame in flight. Its parts are made when first needed, and then reused.
typedef struct FrameWorker FrameWorker;

// Gives the sink each band of the picture, from any thread.
bool frame_worker_draw(FrameWorker *worker, double time, BandSink *sink, void *context,
                       Error *error);

// The image is the worker's own, and holds the picture until its next one. NULL is failure.
Image *frame_worker_draw_image(FrameWorker *worker, double time, Error *error);

// Draws a picture of the selection into `file`, with its stamp. `small` trades time for size.
bool frame_worker_write_png(FrameWorker *worker, const Selection *selection, int frame, bool small,
                            OutputFile *file, Error *error);

// The same with all of the scene's AOVs. A worker that writes these draws nothing else.
bool frame_worker_write_exr(FrameWorker *worker, const Selection *selection, int frame,
                            OutputFile *file, Error *error);

// About how many of the scene's pictures would fill the memory that that takes.
int frame_worker_exr_copies(const Scene *scene);

typedef bool FrameJob(void *context, int index, FrameWorker *worker, Error *error);

// Enters the section for a job, or fails if an earlier one has.
bool frame_loop_await_turn(OrderedSection *section, int index, Error *error);

// How many jobs of that size may run at once.
int frames_in_flight(size_t frame_bytes);

// Runs the jobs 0 to count - 1. Besides its renderer, a job holds about `image_copies` pictures.
bool frame_loop(const Scene *scene, int count, int image_copies, FrameJob *job, void *context,
                Ticker ticker, Error *error);
