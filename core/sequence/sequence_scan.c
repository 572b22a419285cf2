#include "core/sequence/sequence_scan.h"

#include <stdio.h>

typedef struct {
    const Selection *selection;
    const NamePattern *pattern;
    FrameVisitor *visit;
    void *context;
    OverwriteCheck check;
} Scan;

FrameStatus frame_status(const Selection *selection, const ScannedFrame *file) {
    const ExistingFile *found = &file->found;
    if (found->state == FILE_ABSENT)
        return FRAME_MISSING;
    if (found->state == FILE_BROKEN)
        return FRAME_CORRUPT;
    if (found->state == FILE_ALTERED)
        return FRAME_ALTERED;
    const Scene *scene = selection->scene;
    const bool is_exr = path_is_exr(file->path);
    if (found->contents.is_exr != is_exr)
        return FRAME_STALE;
    const Stamp wanted = stamp_for_picture(scene, file->frame, selection->time, is_exr);
    // A version 1 stamp has no checksum that would reveal a resized picture.
    const bool same_size = found->contents.width == scene->format.width &&
                           found->contents.height == scene->format.height;
    return same_size && stamp_names_same_picture(&found->stamp, &wanted) ? FRAME_DONE : FRAME_STALE;
}

static bool scan_frame(void *context, int index, FrameWorker *worker, Error *error) {
    (void)worker;
    const Scan *scan = context;
    char path[PATH_MAX];
    ScannedFrame frame = {.index = index, .frame = scan->selection->frames.items[index]};
    frame.path = name_pattern_path(scan->pattern, frame.frame, path);
    return overwrite_inspect(&scan->check, path, OUTPUT_FRAME, &frame.found, &frame.version,
                             error) &&
           scan->visit(scan->context, &frame, error);
}

bool sequence_scan(const Selection *selection, const NamePattern *pattern, FrameVisitor *visit,
                   void *context, Ticker ticker, Error *error) {
    enum { IMAGE_COPIES = 2 }; // a file, and its pixels
    Scan scan = {.selection = selection, .pattern = pattern, .visit = visit, .context = context};
    const bool ok = overwrite_check_create(&scan.check, selection->scene, false, error) &&
                    frame_loop(selection->scene, (int)selection->frames.count, IMAGE_COPIES,
                               scan_frame, &scan, ticker, error);
    overwrite_check_free(&scan.check);
    return ok;
}

bool sequence_scan_is_of_another(const NamePattern *pattern, int frame) {
    if (snprintf(NULL, 0, "%d", frame) <= pattern->digits)
        return false;
    char path[PATH_MAX];
    const int stamped = inspect_frame_number(name_pattern_path(pattern, frame, path));
    return stamped != FRAME_AT_TIME && stamped != frame;
}

bool sequence_scan_extras(const Scene *scene, const NamePattern *pattern, FrameList *frames,
                          Error *error) {
    frames->count = 0;
    if (pattern->digits > 0 && !name_pattern_find(pattern, frames, error))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < frames->count; i++) {
        const int frame = frames->items[i];
        const bool outside =
            frame < scene->first_frame || frame - scene->first_frame >= scene->frame_count;
        if (outside && !sequence_scan_is_of_another(pattern, frame))
            frames->items[kept++] = frame;
    }
    frames->count = kept;
    return true;
}
