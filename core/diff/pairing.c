// Decides which picture of EXPECTED goes with which of ACTUAL.
#include "core/diff/diff.h"
#include "core/os/file.h"

static const char *const kind_names[] = {"a file", "a folder", "a pattern", "a scene"};

static bool pattern_for_scene(const Diff *diff, NamePattern *pattern, Error *error) {
    return name_pattern_in_folder(pattern, diff->expected.operand,
                                  diff->actual.selection->scene->name, true, error);
}

// A folder of goldens holds a scene's frames under the names that `render` would give them, or else
// one sequence by any name. That may be another scene's, so an update does not assume it.
static bool number_goldens_for_scene(Diff *diff, bool updating, Error *error) {
    PictureSet *goldens = &diff->expected;
    NamePattern pattern;
    if (!pattern_for_scene(diff, &pattern, error))
        return false;
    const size_t found = goldens->pictures.count;
    const Picture *first = picture_set_is_sequence(goldens) ? goldens->pictures.items : NULL;
    if (!picture_set_adopt_pattern(goldens, &pattern, error))
        return false;
    if (!first || goldens->pictures.count > 0) {
        diff->left_out = found - goldens->pictures.count;
        return true;
    }
    if (updating)
        return fail_input(error,
                          "%s holds a sequence by another name than the scene's; give "
                          "\"%.*s%.*s%s\" to replace it, or \"%s\" to add to it",
                          goldens->operand, (int)(first->name - first->path) + first->number_start,
                          first->path, first->number_end - first->number_start, "#########",
                          first->name + first->number_end, pattern.text);
    goldens->pictures.count = found; // no picture matched the pattern, so the list is unchanged
    return picture_set_adopt_own_pattern(goldens, error);
}

// Against a pattern, a folder must be one too.
static bool number_folder(PictureSet *folder, const PictureSet *other, Error *error) {
    if (picture_set_is_sequence(folder))
        return picture_set_adopt_own_pattern(folder, error);
    if (folder->pictures.count > 0)
        return fail_input(error,
                          "%s is not one numbered sequence; give a pattern such as shot_####.png",
                          folder->operand);
    NamePattern pattern;
    const char *name = path_file_name(other->pattern.text);
    const char *text = arena_format(&folder->arena, error, "%s/%s", folder->operand, name);
    return text && name_pattern_parse(&pattern, text, error) &&
           picture_set_adopt_pattern(folder, &pattern, error);
}

bool diff_align(Diff *diff, bool updating, Error *error) {
    PictureSet *expected = &diff->expected, *actual = &diff->actual;
    if (actual->kind == SET_SCENE && expected->kind == SET_FILE)
        return actual->pictures.count <= 1 ||
               fail_input(error,
                          "%s is one picture; choose one of the scene's with --frames or "
                          "--time",
                          expected->operand);
    if (actual->kind == SET_SCENE && actual->pictures.count == 1 &&
        actual->pictures.items[0].frame == FRAME_AT_TIME)
        return fail_input(error, "--time gives one picture, so %s must be a file, not %s",
                          expected->operand, kind_names[expected->kind]);
    if (actual->kind == SET_SCENE)
        return expected->kind == SET_PATTERN || number_goldens_for_scene(diff, updating, error);
    if (expected->kind == actual->kind)
        return true;
    if (expected->kind == SET_FILE || actual->kind == SET_FILE)
        return fail_input(error, "cannot compare %s (%s) with %s (%s)", kind_names[expected->kind],
                          expected->operand, kind_names[actual->kind], actual->operand);
    return expected->kind == SET_FOLDER ? number_folder(expected, actual, error)
                                        : number_folder(actual, expected, error);
}

// Negative if `golden` has no partner, positive if `actual` has none. Either may be NULL.
static int pairing_order(SetKind kind, const Picture *golden, const Picture *actual) {
    if (!golden || !actual)
        return golden ? -1 : 1;
    if (kind == SET_PATTERN)
        return golden->frame - actual->frame;
    return kind == SET_FOLDER ? picture_order(golden, actual) : 0;
}

bool diff_pair(Diff *diff, Error *error) {
    PictureSet *expected = &diff->expected, *actual = &diff->actual;
    for (size_t e = 0, a = 0; e < expected->pictures.count || a < actual->pictures.count;) {
        const Picture *golden = e < expected->pictures.count ? &expected->pictures.items[e] : NULL;
        const Picture *other = a < actual->pictures.count ? &actual->pictures.items[a] : NULL;
        const int order = pairing_order(expected->kind, golden, other);
        Pair pair = {.has_golden = order <= 0, .actual = order >= 0 ? other : NULL};
        if (golden && pair.has_golden)
            pair.golden = *golden;
        else if (!picture_set_counterpart(expected, other, &pair.golden, error))
            return false;
        if (!list_append(&diff->pairs, pair, error))
            return false;
        e += order <= 0;
        a += order >= 0;
    }
    return true;
}
