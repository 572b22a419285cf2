// Judging the files of a sequence, on all threads.
#include "core/sequence/survey.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/file.h"
#include "core/os/parallel.h"
#include "core/sequence/old_file.h"

typedef struct {
    const Selection *selection;
    const NamePattern *pattern;
    bool thorough;
    InputFiles inputs;
    Bytes *scratch; // one for each thread
    uint8_t *states;
} Survey;

// A script may name each frame itself, as in "-o shot_0007.png", so a lone name can be a
// sequence's.
static bool is_in_sequence(const NamePattern *pattern, const Stamp *stamp) {
    const long frame = stamp_frame(stamp);
    char number[24];
    snprintf(number, sizeof number, "%04ld", frame);
    return frame >= 0 && (pattern->digits > 0 || strstr(path_file_name(pattern->text), number));
}

static FrameStatus judge(const Survey *survey, int frame, const OldImage *image) {
    const Selection *selection = survey->selection;
    const StampScan *scan = &image->scan;
    const ImageFormat format = selection->scene->format;
    if (!scan->is_image)
        return image->exists ? FRAME_CORRUPT : FRAME_MISSING;
    if (!*scan->stamp.text)
        return FRAME_FOREIGN;
    const Stamp wanted = stamp_for_frame(selection, frame);
    // Some editors keep text chunks when they resize a picture.
    if (strcmp(scan->stamp.text, wanted.text) == 0 && scan->width == (uint32_t)format.width &&
        scan->height == (uint32_t)format.height)
        return FRAME_DONE;
    if (!is_in_sequence(survey->pattern, &scan->stamp))
        return FRAME_STILL;
    return (uint64_t)scan->width * scan->height > (uint64_t)format.width * format.height
               ? FRAME_LARGER
               : FRAME_STALE;
}

static bool look_at(const Survey *survey, int index, bool thorough, Error *error) {
    const int frame = survey->selection->frames.items[index];
    char path[PATH_MAX];
    OldImage image;
    if (!old_image_read(name_pattern_path(survey->pattern, frame, path), &survey->inputs, thorough,
                        &survey->scratch[parallel_thread()], &image, error))
        return false;
    survey->states[index] = judge(survey, frame, &image);
    return true;
}

static bool survey_frame(void *context, int index, FrameWorker *worker, Error *error) {
    (void)worker;
    const Survey *survey = context;
    if (!look_at(survey, index, survey->thorough, error))
        return false;
    return survey->thorough || survey->states[index] != FRAME_LARGER ||
           look_at(survey, index, true, error);
}

uint8_t *survey_frames(const Selection *selection, const NamePattern *pattern, bool thorough,
                       Ticker ticker, Error *error) {
    Survey survey = {.selection = selection,
                     .pattern = pattern,
                     .thorough = thorough,
                     .scratch = memory_new(parallel_threads(), sizeof(Bytes), error),
                     .states = memory_new(selection->frames.count, 1, error)};
    const bool ok = survey.scratch && survey.states &&
                    input_files_find(selection->scene, &survey.inputs, error) &&
                    frame_loop(selection->scene, (int)selection->frames.count, 1, survey_frame,
                               &survey, ticker, error);
    for (int i = 0; survey.scratch && i < parallel_threads(); i++)
        free(survey.scratch[i].items);
    free(survey.scratch);
    free(survey.inputs.items);
    if (ok)
        return survey.states;
    free(survey.states);
    return NULL;
}

bool survey_is_of_another_sequence(const NamePattern *pattern, int frame) {
    if (snprintf(NULL, 0, "%d", frame) <= pattern->digits)
        return false;
    char path[PATH_MAX];
    Bytes scratch = {0};
    OldImage image;
    Error ignored; // a file that cannot be read stays in the sequence, and is reported there
    const bool read = old_image_read(name_pattern_path(pattern, frame, path), &(InputFiles){0},
                                     false, &scratch, &image, &ignored);
    const long stamped = read ? stamp_frame(&image.scan.stamp) : -1;
    free(scratch.items);
    return stamped >= 0 && stamped != frame;
}

bool survey_extras(const Scene *scene, const NamePattern *pattern, FrameList *frames,
                   Error *error) {
    frames->count = 0;
    if (pattern->digits > 0 && !name_pattern_find(pattern, frames, error))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < frames->count; i++) {
        const int frame = frames->items[i];
        const bool outside =
            frame < scene->first_frame || frame - scene->first_frame >= scene->frame_count;
        if (outside && !survey_is_of_another_sequence(pattern, frame))
            frames->items[kept++] = frame;
    }
    frames->count = kept;
    return true;
}
