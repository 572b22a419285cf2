// Checking the files that a render would replace or remove, and writing its frames.
#include "core/sequence/file_sequence.h"

#include <assert.h>
#include <stdlib.h>

#include "core/os/output_file.h"

// A scan that takes some frames out of a list.
typedef struct {
    const FileSequence *sequence;
    bool *dropped; // for each frame
} Filter;

static Contents contents_of_frame(const FileSequence *sequence, const char *path, int frame) {
    const OutputKind kind =
        sequence->pattern->digits > 0 ? OUTPUT_FRAME : picture_kind_by_name(path, frame);
    const Scene *scene = sequence->selection->scene;
    Contents contents = contents_of_image(kind, scene->format, frame);
    contents.aovs = scene->aovs;
    contents.is_exr = path_is_exr(path);
    if (contents.is_exr)
        contents.depth = 0;
    return contents;
}

// `versions`, unless NULL, has an item for each frame and is compacted with them.
static bool filter_frames(const FileSequence *sequence, Selection *selection, FrameVisitor *visit,
                          FileVersion *versions, Ticker ticker, Error *error) {
    FrameList *frames = &selection->frames;
    Filter filter = {sequence, memory_new(frames->count, sizeof(bool), error)};
    const bool ok = filter.dropped &&
                    sequence_scan(selection, sequence->pattern, visit, &filter, ticker, error);
    size_t count = 0;
    for (size_t i = 0; ok && i < frames->count; i++) {
        if (filter.dropped[i])
            continue;
        if (versions)
            versions[count] = versions[i];
        frames->items[count++] = frames->items[i];
    }
    frames->count = count;
    free(filter.dropped);
    return ok;
}

// ---- Frames outside the scene's range

// Cleaning loses as much as replacing the frame with one of this scene would.
static bool keep_own_extra(void *context, const ScannedFrame *extra, Error *error) {
    const Filter *filter = context;
    const FileSequence *sequence = filter->sequence;
    const int stamped = extra->found.contents.frame;
    const Contents next = contents_of_frame(sequence, extra->path, stamped);
    filter->dropped[extra->index] = stamped == FRAME_AT_TIME;
    return stamped == FRAME_AT_TIME || !sequence->clean ||
           overwrite_permit(&sequence->check, extra->path, &extra->found, &next, error);
}

// Release extras->frames.items, after a failure too.
static bool find_own_extras(const FileSequence *sequence, Selection *extras, Error *error) {
    *extras = (Selection){.scene = sequence->selection->scene};
    return sequence_scan_extras(extras->scene, sequence->pattern, &extras->frames, error) &&
           filter_frames(sequence, extras, keep_own_extra, NULL, (Ticker){0}, error);
}

static bool refuse_extras(const FrameList *frames, const NamePattern *pattern, Error *error) {
    char *list = frame_list_text(frames, error);
    if (list)
        error_set(error, ERROR_INPUT,
                  "%s has frames from an earlier render that lie outside this scene and would be "
                  "taken for part of it; --clean removes them: %s",
                  pattern->text, list);
    free(list);
    return false;
}

static bool check_extras(const FileSequence *sequence, Error *error) {
    Selection extras;
    const bool ok = find_own_extras(sequence, &extras, error) &&
                    (sequence->clean || extras.frames.count == 0 ||
                     refuse_extras(&extras.frames, sequence->pattern, error));
    free(extras.frames.items);
    return ok;
}

// They are scanned anew, as one may have been edited during the render.
bool file_sequence_clean(FileSequence *sequence, size_t *removed, Error *error) {
    Selection extras = {0};
    bool ok = !sequence->clean || find_own_extras(sequence, &extras, error);
    char path[PATH_MAX];
    for (*removed = 0; ok && *removed < extras.frames.count; ++*removed)
        ok = output_file_remove(
            name_pattern_path(sequence->pattern, extras.frames.items[*removed], path), error);
    free(extras.frames.items);
    return ok;
}

// ---- The selected frames

static bool keep_unfinished(void *context, const ScannedFrame *old, Error *error) {
    const Filter *filter = context;
    const FileSequence *sequence = filter->sequence;
    if (sequence->resume && frame_status(sequence->selection, old) == FRAME_DONE) {
        filter->dropped[old->index] = true;
        return true;
    }
    const Contents next = contents_of_frame(sequence, old->path, old->frame);
    sequence->approved[old->index] = old->version;
    return overwrite_permit(&sequence->check, old->path, &old->found, &next, error);
}

bool file_sequence_prepare(FileSequence *sequence, Ticker ticker, Error *error) {
    Selection *selection = sequence->selection;
    const FrameList *frames = &selection->frames;
    const bool looks_for_extras = sequence->clean || selection_is_whole(selection);
    char path[PATH_MAX];
    if (frames->count > 0 &&
        !output_file_prepare(
            name_pattern_path(sequence->pattern, frames->items[frames->count - 1], path), error))
        return false;
    sequence->approved = memory_new(frames->count, sizeof(FileVersion), error);
    return sequence->approved &&
           overwrite_check_create(&sequence->check, selection->scene, sequence->force, error) &&
           filter_frames(sequence, selection, keep_unfinished, sequence->approved, ticker, error) &&
           (!looks_for_extras || check_extras(sequence, error));
}

static bool render_frame(void *context, int index, FrameWorker *worker, Error *error) {
    const FileSequence *sequence = context;
    const Selection *selection = sequence->selection;
    const int frame = selection->frames.items[index];
    char path[PATH_MAX];
    name_pattern_path(sequence->pattern, frame, path);
    const Contents contents = contents_of_frame(sequence, path, frame);
    OutputFile file;
    if (!output_file_open(&file, path, error))
        return false;
    // The file may have been edited, or written by another process, since the scan.
    const bool ok =
        (contents.is_exr
             ? frame_worker_write_exr(worker, selection, frame, &file, error)
             : frame_worker_write_png(worker, selection, frame, sequence->small, &file, error)) &&
        overwrite_check(&sequence->check, path, &contents, &sequence->approved[index], error);
    return output_file_close(&file, ok, error);
}

bool file_sequence_render(FileSequence *sequence, Ticker ticker, Error *error) {
    assert(sequence->approved);
    // The fast PNG encoder holds the compressed bands. The small one needs the picture, its
    // filtered rows, their compressed form and the compressor's tables.
    const int png_copies = sequence->small ? 4 : 1;
    const Selection *selection = sequence->selection;
    const int image_copies = path_is_exr(sequence->pattern->text)
                                 ? frame_worker_exr_copies(selection->scene)
                                 : png_copies;
    return frame_loop(selection->scene, (int)selection->frames.count, image_copies, render_frame,
                      sequence, ticker, error);
}

void file_sequence_free(FileSequence *sequence) {
    overwrite_check_free(&sequence->check);
    free(sequence->approved);
}
