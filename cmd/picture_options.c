// From an operand and the shared options to a set of pictures.
#include "cmd/picture_options.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "cmd/file_scenes.h"

static SetKind operand_kind(const char *operand) {
    struct stat status;
    const bool is_folder = stat(operand, &status) == 0 && S_ISDIR(status.st_mode);
    return !is_folder && file_stands_for_scene(operand) ? SET_SCENE : picture_set_kind(operand);
}

static bool refuse_scene_options(const Arguments *arguments, const char *operand, Error *error) {
    const Option *const options[] = {&option_set,   &option_size,   &option_fps, &option_depth,
                                     &option_alpha, &option_passes, &option_time};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (option_given(arguments, options[i]))
            return fail_input(error, "--%s is for a scene, which %s is not", options[i]->name,
                              operand);
    return true;
}

bool picture_options_open(const Arguments *arguments, const char *operand, SceneOperand *scene,
                          PictureSet *set, Error *error) {
    if (operand_kind(operand) != SET_SCENE)
        return refuse_scene_options(arguments, operand, error) &&
               picture_set_list(set, operand, false, error);
    const Scene *loaded = scene->scene =
        scene_options_load(arguments, (SceneSource){.path = operand}, error);
    if (!loaded)
        return false;
    Selection *selection = &scene->selection;
    selection->scene = loaded;
    const bool selected =
        option_given(arguments, &option_time)
            ? scene_options_select(arguments, loaded, selection, error)
            : frame_list_fill(&selection->frames, loaded->first_frame, loaded->frame_count, error);
    return selected && picture_set_of_scene(set, operand, selection, error);
}

void picture_options_close(SceneOperand *scene) {
    free(scene->selection.frames.items);
    if (scene->scene)
        scene_free(scene->scene);
}

static bool add_numbers(const PictureSet *set, FrameList *frames, Error *error) {
    for (size_t i = 0; set && i < set->pictures.count; i++) {
        const Picture *picture = &set->pictures.items[i];
        if (picture->frame == NO_FRAME || set->kind == SET_FILE)
            return fail_input(error,
                              "--frames and --shard choose from a sequence, and %s is not "
                              "part of one",
                              picture->path);
        if (!list_append(frames, picture->frame, error))
            return false;
    }
    return true;
}

static void sort_without_repeats(FrameList *frames) {
    frame_list_sort(frames);
    size_t kept = 0;
    for (size_t i = 0; i < frames->count; i++)
        if (kept == 0 || frames->items[i] != frames->items[kept - 1])
            frames->items[kept++] = frames->items[i];
    frames->count = kept;
}

bool picture_options_narrow(const Arguments *arguments, PictureSet *set, PictureSet *other,
                            Error *error) {
    if (option_given(arguments, &option_time) ||
        (!option_given(arguments, &option_frames) && !option_given(arguments, &option_shard)))
        return true;
    FrameList frames = {0};
    bool ok = add_numbers(set, &frames, error) && add_numbers(other, &frames, error);
    sort_without_repeats(&frames);
    ok = ok && scene_options_narrow(arguments, &frames, error);
    picture_set_keep(set, &frames);
    if (other)
        picture_set_keep(other, &frames);
    free(frames.items);
    return ok;
}
