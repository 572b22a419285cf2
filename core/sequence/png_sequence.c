// Deciding which files a render may replace or remove, and writing its frames.
#include "core/sequence/png_sequence.h"

#include <stdlib.h>

#include "core/os/output_file.h"
#include "core/sequence/old_file.h"
#include "core/sequence/survey.h"

typedef struct {
    const Selection *selection;
    const NamePattern *pattern;
    bool small;
} Render;

static bool refuse_larger(const Scene *scene, const char *path, Error *error) {
    return fail_input(error,
                      "%s is a finished frame that is larger than %dx%d; choose another output, "
                      "or give --force to lose it",
                      path, scene->format.width, scene->format.height);
}

static bool drop_kept_frames(Selection *selection, const NamePattern *pattern, ReplacePolicy policy,
                             Ticker ticker, Error *error) {
    uint8_t *states = survey_frames(selection, pattern, policy.resume, ticker, error);
    FrameList *frames = &selection->frames;
    bool ok = states != NULL;
    size_t count = 0;
    for (size_t i = 0; ok && i < frames->count; i++) {
        char path[PATH_MAX];
        const int frame = frames->items[i];
        if (states[i] == FRAME_FOREIGN && !policy.force)
            ok = old_file_refuse(name_pattern_path(pattern, frame, path), "an image", error);
        else if (states[i] == FRAME_LARGER && !policy.force)
            ok = refuse_larger(selection->scene, name_pattern_path(pattern, frame, path), error);
        else if (states[i] != FRAME_DONE || !policy.resume)
            frames->items[count++] = frame;
    }
    frames->count = count;
    free(states);
    return ok;
}

static bool find_own_extras(Selection *extras, const NamePattern *pattern, bool spare_larger,
                            Error *error) {
    FrameList *frames = &extras->frames;
    if (!survey_extras(extras->scene, pattern, frames, error))
        return false;
    uint8_t *states = survey_frames(extras, pattern, false, (Ticker){0}, error);
    bool ok = states != NULL;
    size_t count = 0;
    for (size_t i = 0; ok && i < frames->count; i++) {
        char path[PATH_MAX];
        if (states[i] == FRAME_LARGER && spare_larger)
            ok = refuse_larger(extras->scene, name_pattern_path(pattern, frames->items[i], path),
                               error);
        else if (states[i] == FRAME_DONE || states[i] == FRAME_STALE || states[i] == FRAME_LARGER)
            frames->items[count++] = frames->items[i];
    }
    frames->count = count;
    free(states);
    return ok;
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

static bool deal_with_extras(const Scene *scene, const NamePattern *pattern, ReplacePolicy policy,
                             size_t *removed, Error *error) {
    Selection extras = {.scene = scene};
    bool ok = find_own_extras(&extras, pattern, policy.clean && !policy.force, error);
    if (ok && extras.frames.count > 0 && !policy.clean)
        ok = refuse_extras(&extras.frames, pattern, error);
    for (char path[PATH_MAX]; ok && *removed < extras.frames.count; ++*removed)
        ok = output_file_remove(name_pattern_path(pattern, extras.frames.items[*removed], path),
                                error);
    free(extras.frames.items);
    return ok;
}

bool png_sequence_prepare(Selection *selection, const NamePattern *pattern, ReplacePolicy policy,
                          Ticker ticker, size_t *removed, Error *error) {
    const FrameList *frames = &selection->frames;
    const bool looks_for_extras = policy.clean || selection_is_whole(selection);
    char path[PATH_MAX];
    *removed = 0;
    if (frames->count > 0 &&
        !output_file_prepare(name_pattern_path(pattern, frames->items[frames->count - 1], path),
                             error))
        return false;
    return drop_kept_frames(selection, pattern, policy, ticker, error) &&
           (!looks_for_extras ||
            deal_with_extras(selection->scene, pattern, policy, removed, error));
}

static bool render_frame(void *context, int index, FrameWorker *worker, Error *error) {
    const Render *render = context;
    const int frame = render->selection->frames.items[index];
    const double time = selection_time(render->selection, frame);
    const Image *image = render->small ? frame_worker_draw_image(worker, time, error) : NULL;
    PngEncoder *encoder = render->small ? NULL : frame_worker_draw_png(worker, time, error);
    char path[PATH_MAX];
    OutputFile file;
    if ((!image && !encoder) ||
        !output_file_open(&file, name_pattern_path(render->pattern, frame, path), error))
        return false;
    const Stamp stamp = stamp_for_frame(render->selection, frame);
    const PngText text = stamp_chunk(&stamp);
    const bool written = image ? png_encode_small(image, text, output_file_write, &file, error)
                               : png_encoder_write(encoder, text, output_file_write, &file, error);
    return output_file_close(&file, written, error);
}

bool png_sequence_render(const Selection *selection, const NamePattern *pattern, bool small,
                         Ticker ticker, Error *error) {
    // The fast encoder holds the compressed bands. The small one needs the picture, its filtered
    // rows, their compressed form and the compressor's tables.
    const int image_copies = small ? 4 : 1;
    Render render = {selection, pattern, small};
    return frame_loop(selection->scene, (int)selection->frames.count, image_copies, render_frame,
                      &render, ticker, error);
}
