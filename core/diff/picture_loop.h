// A parallel loop whose jobs load pictures, from files or by rendering, into memory that is reused.
#pragma once

#include "core/diff/picture_set.h"
#include "core/image/png_decoder.h"

typedef struct {
    Bytes file; // as last read
    PngDecoder decoder;
} PictureReader;

// The memory of one job in flight.
typedef struct {
    PictureReader expected, actual;
    const Selection *selection; // NULL without a scene, as is `frames`
    FrameWorker *frames;
    Bytes view_pixels, encoded; // for the job's own use
} PictureWorker;

typedef bool PictureJob(void *context, int index, PictureWorker *worker, Error *error);

// Runs the jobs 0 to count - 1. `set` supplies the scene, or a file that tells the size of a job.
bool picture_loop(const PictureSet *set, size_t count, PictureJob *job, void *context,
                  Ticker ticker, Error *error);

// For `return picture_loop_stop(error)`, which ends the loop early without failing it.
bool picture_loop_stop(Error *error);

// The image is valid until the reader's next one. The message of a failure names the file.
const Image *picture_load(PictureWorker *worker, PictureReader *reader, const Picture *picture,
                          Error *error);

// One side of a comparison.
typedef struct {
    const Picture *picture; // or NULL
    const Image *image;     // NULL without a picture, or if its file is unreadable
    Error problem;          // then why
} Loaded;

// Loads both at once if a thread is idle. Only the system's or the renderer's failure is one.
bool picture_load_both(PictureWorker *worker, Loaded *expected, Loaded *actual, Error *error);
