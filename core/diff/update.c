// Replaces golden images, all or none.
#include "core/diff/update.h"

#include "core/os/file.h"
#include "core/os/output_file.h"
#include "core/sequence/stamp.h"

Change update_change(const Pair *pair, bool clean) {
    if (!pair->actual)
        return clean ? CHANGE_REMOVE : CHANGE_NONE;
    if (!pair->has_golden)
        return CHANGE_ADD;
    return pair->identical ? CHANGE_NONE : CHANGE_REPLACE;
}

// A file is decoded once more, so that the bytes that are copied are bytes that were checked.
static bool write_actual(const Picture *actual, PictureWorker *worker, OutputFile *file,
                         Error *error) {
    const Bytes *bytes = &worker->actual.file;
    if (actual->path)
        return picture_load(worker, &worker->actual, actual, error) &&
               output_file_write(file, bytes->items, bytes->count, error);
    const double time = selection_time(worker->selection, actual->frame);
    PngEncoder *encoder = frame_worker_draw_png(worker->frames, time, error);
    const Stamp stamp = stamp_for_frame(worker->selection, actual->frame);
    return encoder &&
           png_encoder_write(encoder, stamp_chunk(&stamp), output_file_write, file, error);
}

static bool stage_golden(void *context, int index, PictureWorker *worker, Error *error) {
    const Diff *diff = context;
    const Pair *pair = &diff->pairs.items[index];
    if (update_change(pair, false) == CHANGE_NONE)
        return true;
    OutputFile file;
    return output_file_open(&file, pair->golden.path, error) &&
           output_file_stage(&file, write_actual(pair->actual, worker, &file, error), error);
}

bool update_goldens(const Diff *diff, bool clean, Ticker ticker, Error *error) {
    const Pair *pairs = diff->pairs.items;
    // A damaged golden is replaced, but a file by another kind of name may be someone's work.
    for (size_t i = 0; i < diff->pairs.count; i++)
        if (pairs[i].actual_unreadable ||
            (pairs[i].problem && !path_has_extension(pairs[i].golden.path, ".png")))
            return fail_input(error, "nothing was updated: %s", pairs[i].problem);
    const bool staged =
        picture_loop(&diff->actual, diff->pairs.count, stage_golden, (void *)diff, ticker, error) ||
        fail_within(error, "nothing was updated");
    if (!output_files_commit(staged, error))
        return false;
    for (size_t i = 0; i < diff->pairs.count; i++)
        if (update_change(&pairs[i], clean) == CHANGE_REMOVE &&
            !output_file_remove(pairs[i].golden.path, error))
            return false;
    return true;
}
