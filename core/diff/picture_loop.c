// Loading pictures, and the loop that gives each job its memory.
#include "core/diff/picture_loop.h"

#include <png.h>
#include <stdlib.h>

#include "core/base/limits.h"
#include "core/image/png_chunks.h"
#include "core/os/file.h"
#include "core/os/parallel.h"

enum { IMAGE_COPIES = 3 }; // two pictures, and their files or a heat map

// The largest picture, stored without compression, has half as many bytes.
static const size_t file_limit = (size_t)LIMIT_SIDE * LIMIT_SIDE * 16;

typedef struct {
    PictureWorker *workers;
    PictureJob *job;
    void *context;
    Ticker ticker;
} Loop;

typedef struct {
    PictureWorker *worker;
    Loaded *sides[2];
} Both;

// A decoder shows only an animated PNG's first picture, so two different animations could pass.
static bool check_still(const Bytes *file, Error *error) {
    PngChunks chunks;
    PngChunk chunk;
    if (!png_chunks_begin(&chunks, file->items, file->count, error))
        return false;
    while (png_chunks_next(&chunks, &chunk, error)) {
        if (png_chunk_is(&chunk, "IDAT") || png_chunk_is(&chunk, "IEND"))
            return true;
        if (png_chunk_is(&chunk, "acTL"))
            return fail_input(error, "an animated PNG; save its frames as separate files");
    }
    return false;
}

const Image *picture_load(PictureWorker *worker, PictureReader *reader, const Picture *picture,
                          Error *error) {
    if (!picture->path)
        return frame_worker_draw_image(worker->frames,
                                       selection_time(worker->selection, picture->frame), error);
    if (!file_read(picture->path, file_limit, &reader->file, error))
        return NULL;
    if (check_still(&reader->file, error) &&
        png_decode(&reader->decoder, reader->file.items, reader->file.count, error))
        return &reader->decoder.image;
    error_prefix(error, "%s", picture->path);
    return NULL;
}

static bool load_side(void *context, int index, Error *error) {
    const Both *both = context;
    Loaded *side = both->sides[index];
    if (!side->picture)
        return true;
    PictureReader *reader = index == 0 ? &both->worker->actual : &both->worker->expected;
    side->image = picture_load(both->worker, reader, side->picture, &side->problem);
    if (side->image || (side->picture->path && side->problem.kind == ERROR_INPUT))
        return true;
    *error = side->problem;
    return false;
}

bool picture_load_both(PictureWorker *worker, Loaded *expected, Loaded *actual, Error *error) {
    Both both = {worker, {actual, expected}};
    expected->image = actual->image = NULL;
    return parallel_for(2, load_side, &both, error);
}

bool picture_loop_stop(Error *error) {
    error->kind = ERROR_NONE;
    return false;
}

static bool run_with_scene(void *context, int index, FrameWorker *frames, Error *error) {
    const Loop *loop = context;
    PictureWorker *worker = &loop->workers[parallel_thread()];
    worker->frames = frames;
    if (!loop->job(loop->context, index, worker, error))
        return false;
    ticker_advance(loop->ticker);
    return true;
}

static bool run_without_scene(void *context, int index, Error *error) {
    return run_with_scene(context, index, NULL, error);
}

// The decoded size of the first file, going by its header; 0 if that cannot be read.
static size_t typical_image_bytes(const PictureSet *set, Bytes *file) {
    PngChunks chunks;
    PngChunk header;
    Error ignored;
    if (set->pictures.count == 0 ||
        !file_read(set->pictures.items[0].path, file_limit, file, &ignored) ||
        !png_chunks_begin(&chunks, file->items, file->count, &ignored) ||
        !png_chunks_next(&chunks, &header, &ignored) || header.size != 13)
        return 0;
    return (size_t)png_get_uint_32(header.data) * png_get_uint_32(header.data + 4) *
           (header.data[8] == 16 ? 8 : 4);
}

static void free_worker(PictureWorker *worker) {
    free(worker->expected.file.items);
    free(worker->actual.file.items);
    png_decoder_free(&worker->expected.decoder);
    png_decoder_free(&worker->actual.decoder);
    free(worker->view_pixels.items);
    free(worker->encoded.items);
}

bool picture_loop(const PictureSet *set, size_t count, PictureJob *job, void *context,
                  Ticker ticker, Error *error) {
    Loop loop = {memory_new(parallel_threads(), sizeof(PictureWorker), error), job, context,
                 ticker};
    if (!loop.workers)
        return false;
    for (int i = 0; i < parallel_threads(); i++)
        loop.workers[i].selection = set->selection;
    bool ok;
    if (set->selection) {
        ok = frame_loop(set->selection->scene, (int)count, IMAGE_COPIES, run_with_scene, &loop,
                        (Ticker){0}, error);
    } else {
        const size_t job_bytes =
            IMAGE_COPIES * typical_image_bytes(set, &loop.workers->actual.file);
        ok = parallel_jobs((int)count, frames_in_flight(job_bytes + 1), run_without_scene, &loop,
                           error);
    }
    for (int i = 0; i < parallel_threads(); i++)
        free_worker(&loop.workers[i]);
    free(loop.workers);
    return ok || error->kind == ERROR_NONE;
}
