#include "core/output/contents.h"

#include <assert.h>

#include "core/os/file.h"
#include "core/output/name_pattern.h"

const char *output_kind_name(OutputKind kind) {
    static const char *const names[OUTPUT_KIND_COUNT] = {
        [OUTPUT_STILL] = "a still",
        [OUTPUT_FRAME] = "a frame of a sequence",
        [OUTPUT_SHEET] = "a sheet",
        [OUTPUT_HEAT_MAP] = "a heat map",
        [OUTPUT_VIDEO] = "a video",
        [OUTPUT_SHEET_DESCRIPTION] = "a sheet's description",
        [OUTPUT_HTML_REPORT] = "an HTML report",
        [OUTPUT_JUNIT_REPORT] = "a JUnit report",
    };
    assert(kind < OUTPUT_KIND_COUNT);
    return names[kind];
}

bool path_is_exr(const char *path) {
    return path_has_extension(path, ".exr");
}

OutputKind picture_kind_by_name(const char *path, int frame) {
    char target[PATH_MAX];
    return path_follow_links(path, target) && name_is_of_frame(target, frame) ? OUTPUT_FRAME
                                                                              : OUTPUT_STILL;
}

static bool has_more_pixels(int width, int height, int other_width, int other_height) {
    return (long long)width * height > (long long)other_width * other_height;
}

static AovSet aovs_of(const Contents *contents) {
    return contents->aovs ? contents->aovs : COLOR_ONLY;
}

bool contents_check_no_loss(const Contents *old, const Contents *next, Error *error) {
    const AovSet lost = aovs_of(old) & ~aovs_of(next);
    if (lost)
        return fail_input(error, "holds the %s pass, which would be lost",
                          aov_names[aov_set_first(lost)]);
    if (has_more_pixels(old->width, old->height, next->width, next->height))
        return fail_input(error, "is larger than %dx%d", next->width, next->height);
    if (has_more_pixels(old->cell_width, old->cell_height, next->cell_width, next->cell_height))
        return fail_input(error, "has cells larger than %dx%d", next->cell_width,
                          next->cell_height);
    if (old->depth > next->depth)
        return fail_input(error, "has %d bits a channel, not %d", old->depth, next->depth);
    if (old->pictures > next->pictures)
        return fail_input(error, "has %d pictures, not %d", old->pictures, next->pictures);
    if (old->kind == OUTPUT_FRAME && old->frame != next->frame)
        return fail_input(error, "holds frame %d, which would be lost", old->frame);
    for (size_t i = 0; i < old->frames.count; i++)
        if (!frame_list_has(&next->frames, old->frames.items[i]))
            return fail_input(error, "holds frame %d, which would be lost", old->frames.items[i]);
    return true;
}
