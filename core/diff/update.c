// Replaces golden images, all or none.
#include "core/diff/update.h"

#include <stdlib.h>

#include "core/base/digest.h"
#include "core/os/file.h"
#include "core/os/temporary.h"
#include "core/output/overwrite.h"

typedef struct {
    const Diff *diff;
    bool clean;
    OverwriteCheck check;
} Update;

Change update_change(const Pair *pair, bool clean) {
    if (!pair->actual)
        return clean ? CHANGE_REMOVE : CHANGE_NONE;
    if (!pair->has_golden)
        return CHANGE_ADD;
    return pair->identical ? CHANGE_NONE : CHANGE_REPLACE;
}

// Goldens may come from any program, so an unstamped PNG counts as ours, and its name decides
// whether it is a sequence's frame.
static bool inspect_golden(const Update *update, const Picture *golden, ExistingFile *found,
                           Error *error) {
    if (!overwrite_inspect(&update->check, golden->path, OUTPUT_FRAME, found, NULL, error))
        return false;
    Contents *contents = &found->contents;
    if (found->state == FILE_FOREIGN && contents->width > 0) {
        found->state = FILE_INTACT;
        contents->kind = picture_kind_by_name(golden->path, golden->frame);
        contents->frame = golden->frame;
        if (update->diff->actual.selection)
            contents->aovs = update->diff->actual.selection->scene->aovs;
    }
    if (contents->kind == OUTPUT_STILL && update->diff->expected.kind == SET_PATTERN) {
        contents->kind = OUTPUT_FRAME;
        contents->frame = golden->frame;
    }
    return true;
}

// A picture takes its golden's place in a sequence, whatever its own number. Removing a golden
// loses no more than replacing it with a frame of the scene would.
static Contents contents_after(const Diff *diff, const Pair *pair, const Contents *old) {
    const Selection *selection = diff->actual.selection;
    if (!pair->actual && !selection)
        return *old;
    Contents next =
        contents_of_image(old->kind == OUTPUT_FRAME ? OUTPUT_FRAME : OUTPUT_STILL,
                          selection ? selection->scene->format : pair->actual_format,
                          diff->expected.kind == SET_PATTERN ? pair->golden.frame : old->frame);
    next.aovs = selection ? selection->scene->aovs : old->aovs;
    return next;
}

static bool check_golden(const Update *update, const Pair *pair, Error *error) {
    ExistingFile old, actual = {0};
    InspectMemory memory = {0};
    const char *source = pair->actual ? pair->actual->path : NULL;
    bool ok = inspect_golden(update, &pair->golden, &old, error) &&
              (!source || inspect_file(source, OUTPUT_FRAME, &memory, &actual, error));
    if (ok) {
        const bool brings_sheet = actual.contents.kind == OUTPUT_SHEET && *old.stamp.text;
        Contents next =
            brings_sheet ? actual.contents : contents_after(update->diff, pair, &old.contents);
        if (*actual.stamp.text)
            next.aovs = actual.contents.aovs;
        ok = overwrite_permit(&update->check, pair->golden.path, &old, &next, error);
    }
    inspect_memory_free(&memory);
    return ok;
}

// A file is decoded once more, so that the bytes that are copied are bytes that were checked.
static bool write_actual(const Picture *actual, PictureWorker *worker, OutputFile *file,
                         Error *error) {
    const Bytes *bytes = &worker->actual.file;
    if (!actual->path)
        return frame_worker_write_png(worker->frames, worker->selection, actual->frame, false, file,
                                      error);
    return picture_load(worker, &worker->actual, actual, error) &&
           output_file_write(file, bytes->items, bytes->count, error);
}

static bool stage_golden(void *context, int index, PictureWorker *worker, Error *error) {
    const Update *update = context;
    const Pair *pair = &update->diff->pairs.items[index];
    const Change change = update_change(pair, update->clean);
    if ((change == CHANGE_REPLACE || change == CHANGE_REMOVE) && !check_golden(update, pair, error))
        return false;
    OutputFile file;
    return change == CHANGE_NONE || change == CHANGE_REMOVE ||
           (output_file_open(&file, pair->golden.path, error) &&
            output_file_stage(&file, write_actual(pair->actual, worker, &file, error), error));
}

// Removes what a killed update left, from each folder once.
static bool sweep_folders(const Diff *diff, Error *error) {
    DigestMap swept = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < diff->pairs.count; i++) {
        char target[PATH_MAX];
        if (!path_follow_links(diff->pairs.items[i].golden.path, target))
            continue;
        Digest folder = {0};
        digest_add(&folder, target, path_file_name(target) - target);
        if (digest_map_get(&swept, folder))
            continue;
        temporary_sweep(target);
        ok = digest_map_put(&swept, folder, &diff->pairs.items[i], error);
    }
    free(swept.entries);
    return ok;
}

static bool check_readable(const Diff *diff, Error *error) {
    const Pair *pairs = diff->pairs.items;
    // A damaged golden is replaced, but a file with another extension may be someone's work.
    for (size_t i = 0; i < diff->pairs.count; i++)
        if (pairs[i].actual_unreadable ||
            (pairs[i].problem && !path_has_extension(pairs[i].golden.path, ".png")))
            return fail_input(error, "%s", pairs[i].problem);
    return true;
}

bool update_goldens(const Diff *diff, bool clean, bool force, Ticker ticker, Error *error) {
    Update update = {.diff = diff, .clean = clean};
    const bool staged =
        (overwrite_check_create(&update.check, NULL, force, error) && check_readable(diff, error) &&
         sweep_folders(diff, error) &&
         picture_loop(&diff->actual, diff->pairs.count, stage_golden, &update, ticker, error)) ||
        fail_within(error, "nothing was updated");
    overwrite_check_free(&update.check);
    if (!output_files_commit(staged, error))
        return false;
    for (size_t i = 0; i < diff->pairs.count; i++)
        if (update_change(&diff->pairs.items[i], clean) == CHANGE_REMOVE &&
            !output_file_remove(diff->pairs.items[i].golden.path, error))
            return false;
    return true;
}
