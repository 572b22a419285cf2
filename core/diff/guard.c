// Compares outputs with inputs by their real paths, so that links and ".." hide nothing.
#include "core/diff/guard.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/file.h"
#include "core/output/overwrite.h"
#include "core/sequence/video_format.h"

typedef struct {
    LIST(const char *) paths; // real, and sorted
    Arena arena;
} Inputs;

static int path_order(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool add_input(Inputs *inputs, const char *path, Error *error) {
    char real[PATH_MAX];
    if (!path || !realpath(path, real))
        return true;
    const char *copy = arena_format(&inputs->arena, error, "%s", real);
    return copy && list_append(&inputs->paths, copy, error);
}

static bool add_set(Inputs *inputs, const PictureSet *set, Error *error) {
    for (size_t i = 0; i < set->pictures.count; i++)
        if (!add_input(inputs, set->pictures.items[i].path, error))
            return false;
    for (int i = 0; set->selection && i < set->selection->scene->input_count; i++)
        if (!add_input(inputs, set->selection->scene->inputs[i], error))
            return false;
    if (inputs->paths.count > 0)
        qsort(inputs->paths.items, inputs->paths.count, sizeof(const char *), path_order);
    return true;
}

static bool check_output(const Inputs *inputs, const char *path, Error *error) {
    char real[PATH_MAX];
    const char *key = real;
    return !path || inputs->paths.count == 0 || !realpath(path, real) ||
           !bsearch(&key, inputs->paths.items, inputs->paths.count, sizeof key, path_order) ||
           fail_input(error, "%s is an input, so it cannot be replaced or removed", path);
}

static bool is_same_file(const char *a, const char *b) {
    char real_a[PATH_MAX], real_b[PATH_MAX];
    return realpath(a, real_a) && realpath(b, real_b) && strcmp(real_a, real_b) == 0;
}

// A golden that is its own counterpart has the same pixels, and loses nothing.
static bool check_goldens(const Diff *diff, const Inputs *inputs, bool clean, Error *error) {
    for (size_t i = 0; i < diff->pairs.count; i++) {
        const Pair *pair = &diff->pairs.items[i];
        const char *actual = pair->actual ? pair->actual->path : NULL;
        if ((pair->actual || clean) && !(actual && is_same_file(pair->golden.path, actual)) &&
            !check_output(inputs, pair->golden.path, error))
            return false;
    }
    return true;
}

// Heat maps in a folder that is compared would be taken for pictures the next time.
static bool check_outside(const char *heat_folder, const PictureSet *set, Error *error) {
    char above[PATH_MAX], real[PATH_MAX];
    snprintf(above, sizeof above, "%s%s", *heat_folder == '/' ? "" : "./", heat_folder);
    for (char *slash; !realpath(above, real); *slash = '\0')
        if (!(slash = strrchr(above, '/')))
            return true;
    for (char *slash; set->kind == SET_FOLDER && (slash = strrchr(real, '/')); *slash = '\0')
        if (is_same_file(real, set->operand))
            return fail_input(error, "heat maps cannot go in %s, as %s is being compared",
                              heat_folder, set->operand);
    return true;
}

static bool check_heat_maps(const Diff *diff, const Inputs *inputs, const OverwriteCheck *check,
                            const char *folder, Error *error) {
    if (!check_outside(folder, &diff->expected, error) ||
        !check_outside(folder, &diff->actual, error))
        return false;
    char path[PATH_MAX];
    for (size_t i = 0; i < diff->pairs.count; i++)
        if (!pair_heat_path(&diff->pairs.items[i], folder, path, error) ||
            !check_output(inputs, path, error) ||
            !overwrite_check(check, path, &(Contents){.kind = OUTPUT_HEAT_MAP}, NULL, error))
            return false;
    return true;
}

static bool check_report(const Inputs *inputs, const OverwriteCheck *check, const char *path,
                         OutputKind kind, Error *error) {
    if (!path)
        return true;
    if (path_has_extension(path, ".png") || picture_set_kind(path) == SET_SCENE)
        return fail_input(error, "%s is a name for an image or a scene, not for a report", path);
    if (video_format_of(path) && !check->force)
        return fail_input(error, "%s is a name for a video, not for a report; --force allows it",
                          path);
    return check_output(inputs, path, error) &&
           overwrite_check(check, path, &(Contents){.kind = kind}, NULL, error);
}

bool guard_outputs(const Diff *diff, const DiffOutputs *outputs, Error *error) {
    if (!outputs->update && !outputs->heat_folder && !outputs->html && !outputs->junit)
        return true;
    Inputs inputs = {0};
    OverwriteCheck check;
    const bool ok = overwrite_check_create(&check, NULL, outputs->force, error) &&
                    add_set(&inputs, &diff->actual, error) &&
                    (!outputs->update || check_goldens(diff, &inputs, outputs->clean, error)) &&
                    add_set(&inputs, &diff->expected, error) &&
                    check_report(&inputs, &check, outputs->html, OUTPUT_HTML_REPORT, error) &&
                    check_report(&inputs, &check, outputs->junit, OUTPUT_JUNIT_REPORT, error) &&
                    (!outputs->heat_folder ||
                     check_heat_maps(diff, &inputs, &check, outputs->heat_folder, error));
    overwrite_check_free(&check);
    free(inputs.paths.items);
    arena_free(&inputs.arena);
    return ok;
}
