// sonarfx check: loads scenes and effect files, and reports all that is wrong with them.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "cmd/command.h"
#include "cmd/output_options.h"
#include "cmd/scene_options.h"

typedef struct {
    cJSON *errors; // NULL unless the result is wanted as JSON
    ExitCode code;
} Findings;

static void report(void *context, const Error *error) {
    Findings *findings = context;
    findings->code = int_max(findings->code, print_error(error));
    if (findings->errors)
        cJSON_AddItemToArray(findings->errors, cJSON_CreateString(error->message));
}

static void add_facts(cJSON *result, const Scene *scene) {
    const int size[] = {scene->format.width, scene->format.height};
    const double fps[] = {(double)scene->fps.numerator, (double)scene->fps.denominator};
    cJSON_AddItemToObject(result, "size", cJSON_CreateIntArray(size, 2));
    cJSON_AddItemToObject(result, "fps", cJSON_CreateDoubleArray(fps, 2));
    cJSON_AddNumberToObject(result, "first_frame", scene->first_frame);
    cJSON_AddNumberToObject(result, "frames", scene->frame_count);
    cJSON_AddNumberToObject(result, "objects", scene->object_count);
    cJSON_AddStringToObject(result, "fingerprint", scene->fingerprint);
    cJSON_AddItemToObject(result, "inputs",
                          cJSON_CreateStringArray(scene->inputs, scene->input_count));
}

static void print_facts(const char *path, const Scene *scene) {
    printf("%s: ok", path);
    if (scene->frame_count > 0)
        printf(", %dx%d, %d frame%s at %.5g fps, %d object%s", scene->format.width,
               scene->format.height, scene->frame_count, plural(scene->frame_count),
               (double)scene->fps.numerator / scene->fps.denominator, scene->object_count,
               plural(scene->object_count));
    putchar('\n');
}

// Without a selection, `sheet` would spread its cells over times between the frames.
static bool check_times(const Arguments *arguments, const Selection *selection, Error *error) {
    Sheet sheet = {.selection = selection, .evenly = true};
    return output_options_grid(arguments, &sheet.layout, error) &&
           selection_check_times(selection, error) &&
           (!scene_options_select_all(arguments) || sheet_check_times(&sheet, error));
}

static bool check_selection(const Arguments *arguments, const Scene *scene, Error *error) {
    Selection selection;
    const bool ok = scene_options_select(arguments, scene, &selection, error) &&
                    check_times(arguments, &selection, error);
    free(selection.frames.items);
    return ok;
}

// `result` is NULL unless it is wanted.
static ExitCode check_file(const Arguments *arguments, const char *path, cJSON *result) {
    cJSON_AddStringToObject(result, "file", path);
    Findings findings = {cJSON_AddArrayToObject(result, "errors"), EXIT_DONE};
    const SceneSource source = {path, .report = report, .report_context = &findings,
                                .may_be_effect = true};
    Error error;
    Scene *scene = scene_options_load(arguments, source, &error);
    const bool has_frames = scene && scene->frame_count > 0;
    if (has_frames && !check_selection(arguments, scene, &error)) {
        error_prefix(&error, "%s", path);
        report(&findings, &error);
    }

    const bool ok = scene && findings.code == EXIT_DONE;
    cJSON_AddBoolToObject(result, "ok", ok);
    if (result && has_frames)
        add_facts(result, scene);
    if (result)
        cJSON_AddItemToObjectCS(result, "notes", take_notes());
    if (!result && ok && !option_given(arguments, &option_quiet))
        print_facts(path, scene);
    scene_free(scene);
    return findings.code;
}

static ExitCode run(const Arguments *arguments) {
    const bool as_json = option_given(arguments, &option_json);
    cJSON *results = as_json ? cJSON_CreateArray() : NULL;
    ExitCode code = EXIT_DONE;
    for (int i = 0; i < arguments->operand_count; i++) {
        cJSON *result = results ? cJSON_CreateObject() : NULL;
        cJSON_AddItemToArray(results, result);
        code = int_max(code, check_file(arguments, arguments->operands[i], result));
    }
    Error error;
    return !as_json || print_json(results, &error) ? code : print_error(&error);
}

const Command command_check = {
    .name = "check",
    .operands = "SCENE...",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .summary = "find every error in scenes, without drawing",
    .details = "Loads each scene or effect parameter file with all that it refers to, and reports "
               "every error that it finds. The exit code is 2 if there was one. A scene that "
               "passes will draw: as frames, and as a sheet with this --grid.",
    .example = "sonarfx check scenes/*.json",
    .options = OPTIONS(&option_grid, SCENE_OPTIONS),
    .run = run,
};
