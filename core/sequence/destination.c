// Telling sequences, stills, folders, videos and standard output apart.
#include "core/sequence/destination.h"

#include <string.h>
#include <sys/stat.h>

#include "core/os/file.h"
#include "core/output/contents.h"

static bool names_a_folder(const char *name) {
    struct stat status;
    return *name &&
           (!*path_file_name(name) || (stat(name, &status) == 0 && S_ISDIR(status.st_mode)));
}

static bool choose_pattern(NamePattern *pattern, const char *name, const Selection *selection,
                           Error *error) {
    const char *stem = selection->scene->name;
    const bool at_time = selection_is_at_time(selection);
    if (!name)
        return name_pattern_in_folder(pattern, at_time ? "" : "frames", stem, !at_time, error);
    if (names_a_folder(name))
        return name_pattern_in_folder(pattern, name, stem, !at_time, error);
    if (!path_has_extension(name, ".png") && !path_is_exr(name))
        return fail_input(
            error,
            "cannot tell what to write to \"%s\": an output ends in .png, .exr, .mp4, "
            ".mov, .webm or .gif, or in / for a folder, or is - for raw frames",
            name);
    if (!name_pattern_parse(pattern, name, error))
        return false;
    if (at_time && pattern->digits > 0)
        return fail_input(error, "%s: the picture of --time has no frame number to put there",
                          name);
    if (pattern->digits == 0 && selection->frames.count > 1)
        return fail_input(error,
                          "%s names one picture, but %zu frames are selected; put #### in the "
                          "name, or choose one with --frames or --time",
                          name, selection->frames.count);
    return true;
}

bool destination_choose(Destination *destination, const char *name, const Selection *selection,
                        Error *error) {
    const FrameList *frames = &selection->frames;
    if (!name && !selection_is_at_time(selection))
        name = selection->scene->output;
    destination->name = name;
    destination->video = name ? video_format_of(name) : NULL;
    if (destination->video) {
        destination->kind = DESTINATION_VIDEO;
        if (frames->count > 0 && !frame_list_is_unbroken(frames))
            return fail_input(error, "%s: a video needs one unbroken range of frames", name);
        return selection_check_one_pass(selection, "a video", error);
    }
    if (name && strcmp(name, "-") == 0) {
        destination->kind = DESTINATION_RAW;
        return selection_check_one_pass(selection, "a raw frame", error);
    }
    destination->kind = DESTINATION_FILES;
    destination->name = destination->pattern.text;
    return choose_pattern(&destination->pattern, name, selection, error) &&
           (path_is_exr(destination->name) ||
            selection_check_one_pass(selection, "a PNG file", error));
}
