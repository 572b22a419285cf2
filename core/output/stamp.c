// A stamp is a version followed by words and KEY=VALUE fields, with a blank before each.
#include "core/output/stamp.h"

#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define VERSION "v2"

typedef struct {
    char text[sizeof " passes=" + sizeof(AovNames)];
} PassesField;

// Empty for the colour alone.
static PassesField passes_field(const Scene *scene) {
    PassesField field = {""};
    if (scene->aovs != COLOR_ONLY)
        snprintf(field.text, sizeof field.text, " passes=%s", aov_set_names(scene->aovs).text);
    return field;
}

Stamp stamp_for_picture(const Scene *scene, int frame, double time, bool is_exr) {
    char subject[32], depth[12] = "";
    if (frame == FRAME_AT_TIME)
        snprintf(subject, sizeof subject, "time=%.17g", time);
    else
        snprintf(subject, sizeof subject, "frame=%d", frame);
    if (!is_exr)
        snprintf(depth, sizeof depth, " depth=%d", scene->format.depth);
    Stamp stamp;
    snprintf(stamp.text, sizeof stamp.text, VERSION " %s inputs=%s%s%s", subject,
             scene->fingerprint, depth, passes_field(scene).text);
    return stamp;
}

char *stamp_for_sheet_or_video(const Scene *scene, const Contents *contents, Arena *arena,
                               Error *error) {
    assert(contents->kind == OUTPUT_SHEET || contents->kind == OUTPUT_VIDEO);
    char *frames = frame_list_text(&contents->frames, error);
    if (!frames)
        return NULL;
    const bool sheet = contents->kind == OUTPUT_SHEET;
    char *text = arena_format(
        arena, error, VERSION " %s inputs=%s depth=%d%s %s=%dx%d pictures=%d frames=%s",
        sheet ? "sheet" : "video", scene->fingerprint, contents->depth, passes_field(scene).text,
        sheet ? "cell" : "size", sheet ? contents->cell_width : contents->width,
        sheet ? contents->cell_height : contents->height, contents->pictures, frames);
    free(frames);
    return text;
}

// What follows `key`, which is such as " frame=". An absent field is empty.
static const char *field(const char *text, const char *key) {
    const char *found = strstr(text, key);
    return found ? found + strlen(key) : "";
}

bool stamp_names_same_picture(const Stamp *a, const Stamp *b) {
    static const char *const keys[] = {" frame=", " time=", " inputs="};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *left = field(a->text, keys[i]), *right = field(b->text, keys[i]);
        const size_t length = strcspn(left, " ");
        if (length != strcspn(right, " ") || memcmp(left, right, length) != 0)
            return false;
    }
    return true;
}

// Leaves `*value` as it is unless `text` starts with a number from 0 to INT_MAX. Returns the rest.
static const char *read_number(const char *text, int *value) {
    char *end;
    const long long number = strtoll(text, &end, 10);
    if (end > text && number >= 0 && number <= INT_MAX)
        *value = (int)number;
    return end;
}

static void read_size(const char *text, int *width, int *height) {
    text = read_number(text, width);
    if (*text == 'x')
        read_number(text + 1, height);
}

bool stamp_read(const char *text, Contents *contents, FrameList *frames, Error *error) {
    contents->kind = strstr(text, " sheet")   ? OUTPUT_SHEET
                     : strstr(text, " video") ? OUTPUT_VIDEO
                                              : OUTPUT_STILL;
    contents->frame = FRAME_AT_TIME;
    read_number(field(text, " frame="), &contents->frame);
    read_number(field(text, " depth="), &contents->depth);
    contents->aovs = aov_set_parse(field(text, " passes="));
    read_number(field(text, " pictures="), &contents->pictures);
    read_size(field(text, " size="), &contents->width, &contents->height);
    read_size(field(text, " cell="), &contents->cell_width, &contents->cell_height);
    const bool parsed = frame_list_parse(frames, field(text, " frames="), error);
    contents->frames = *frames;
    return parsed || error->kind == ERROR_INPUT;
}
