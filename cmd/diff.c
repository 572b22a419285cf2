// sonarfx diff: compares pictures with goldens, reports on them, or updates the goldens.
#include <stdlib.h>
#include <string.h>

#include "cmd/command.h"
#include "cmd/output_options.h"
#include "cmd/picture_options.h"
#include "cmd/progress.h"
#include "core/base/limits.h"
#include "core/diff/escape.h"
#include "core/diff/guard.h"
#include "core/diff/report.h"
#include "core/diff/update.h"
#include "core/os/output_file.h"

static const Option
    tolerance = {"tolerance", "N", "channel differences up to N of 255 do not count", 0},
    max_pixels = {"max-pixels", "N[%]", "this many pixels of a frame may differ", 0},
    hard_fail = {"hard-fail", "N", "any difference above N of 255 fails regardless", 0},
    min_psnr = {"min-psnr", "DB", "judge by PSNR, not by --tolerance and --max-pixels", 0},
    ignore = {"ignore", "X,Y,W,H", "leave a region out; may be repeated", 0},
    out = {"out", "FOLDER", "write a heat map of each frame that differs", 0},
    html = {"html", "FILE", "write a report for a browser", 0},
    junit = {"junit", "FILE", "write a report for a CI server", 0},
    update = {"update", NULL, "add and replace EXPECTED's images from ACTUAL", 0},
    clean = {"clean", NULL, "with --update, also remove those that ACTUAL lacks", 0};

static const char *const change_names[CHANGE_COUNT] = {"kept", "added", "replaced", "removed"};

static bool read_region(const char *text, Region *region, Error *error) {
    int parts[4];
    const char *cursor = text;
    for (int i = 0; i < 4; i++) {
        char *end;
        const long number = strtol(cursor, &end, 10);
        if (end == cursor || *end != (i < 3 ? ',' : '\0') || number < i / 2 ||
            number > LIMIT_NUMBER)
            return fail_input(error,
                              "--ignore: \"%s\" is not X,Y,W,H in whole pixels, with X and Y from "
                              "0 and W and H from 1",
                              text);
        parts[i] = (int)number;
        cursor = end + 1;
    }
    *region = (Region){parts[0], parts[1], parts[2], parts[3]};
    return true;
}

static bool read_max_pixels(const char *text, Rule *rule, Error *error) {
    char *end;
    const double number = rule->max_pixels = strtod(text, &end);
    rule->max_is_percent = strcmp(end, "%") == 0;
    const bool fits = rule->max_is_percent
                          ? number <= 100
                          : !*end && number <= LIMIT_NUMBER && number == floor(number);
    return (end != text && number >= 0 && fits) ||
           fail_input(error,
                      "--max-pixels: \"%s\" is neither a count nor a percentage from 0%% to 100%%",
                      text);
}

// A 16-bit step is 1/257 of a level. The slack lets a report's six digits stand for their step.
static bool read_levels(const Arguments *arguments, const Option *option, double fallback,
                        int *sample, Error *error) {
    double levels = fallback;
    if (!option_number(arguments, option, 0, 255, &levels, error))
        return false;
    *sample = (int)(levels * LEVEL * (1 + 5e-6));
    return true;
}

static bool read_rule(const Arguments *arguments, Rule *rule, Error *error) {
    const char *allowance = option_value(arguments, &max_pixels);
    if (option_given(arguments, &min_psnr) && (allowance || option_given(arguments, &tolerance)))
        return fail_input(error, "--min-psnr judges in place of --tolerance and --max-pixels, so "
                                 "give one or the other");
    for (size_t i = 0; i < arguments->options.count; i++) {
        const GivenOption given = arguments->options.items[i];
        Region region;
        if (given.option == &ignore && !(read_region(given.value, &region, error) &&
                                         list_append(&rule->ignored, region, error)))
            return false;
    }
    return read_levels(arguments, &tolerance, 0, &rule->tolerance, error) &&
           read_levels(arguments, &hard_fail, 255, &rule->hard_fail, error) &&
           option_number(arguments, &min_psnr, 1, 1000, &rule->min_psnr, error) &&
           (!allowance || read_max_pixels(allowance, rule, error));
}

static bool read_outputs(const Arguments *arguments, DiffOutputs *outputs, Error *error) {
    *outputs =
        (DiffOutputs){option_value(arguments, &out),   option_value(arguments, &html),
                      option_value(arguments, &junit), option_given(arguments, &update),
                      option_given(arguments, &clean), option_given(arguments, &option_force)};
    if (outputs->heat_folder && !*outputs->heat_folder)
        return fail_input(error, "--out: the folder's name is empty");
    if (outputs->html && outputs->junit && strcmp(outputs->html, outputs->junit) == 0)
        return fail_input(error, "--html and --junit cannot both write %s", outputs->html);
    return outputs->update || !outputs->clean || fail_input(error, "--clean needs --update");
}

static bool find_pairs(const Arguments *arguments, bool updating, SceneOperand *scene, Diff *diff,
                       Error *error) {
    PictureSet *expected = &diff->expected, *actual = &diff->actual;
    if (!picture_set_list(expected, arguments->operands[0], updating, error) ||
        !picture_options_open(arguments, arguments->operands[1], scene, actual, error))
        return false;
    if (actual->kind != SET_SCENE && actual->pictures.count == 0) {
        if (updating)
            return fail_input(error, "nothing was updated: %s has no PNG images", actual->operand);
        if (expected->pictures.count == 0)
            return fail_input(error, "nothing to compare: neither %s nor %s has any PNG images",
                              expected->operand, actual->operand);
    }
    // A lone golden goes with whichever frame is chosen, whatever number its name has.
    const bool lone = expected->kind == SET_FILE;
    if ((lone && !picture_options_narrow(arguments, actual, NULL, error)) ||
        !diff_align(diff, updating, error) ||
        (!lone && !picture_options_narrow(arguments, actual, expected, error)))
        return false;
    if (diff->left_out > 0)
        print_note(arguments, "%s: leaving out %zu image%s without the scene's name",
                   expected->operand, diff->left_out, plural(diff->left_out));
    const bool empty_shard = lone && actual->kind == SET_SCENE && actual->pictures.count == 0;
    return empty_shard || diff_pair(diff, error);
}

static bool judge(const Arguments *arguments, const DiffOutputs *outputs, Diff *diff,
                  Error *error) {
    if ((outputs->html && !output_file_prepare(outputs->html, error)) ||
        (outputs->junit && !output_file_prepare(outputs->junit, error)))
        return false;
    Progress progress;
    const Ticker ticker = progress_start(&progress, arguments, "comparing", diff->pairs.count);
    const bool ok =
        diff_judge(diff, outputs->heat_folder, ticker, error) && diff_find_shift(diff, error);
    progress_finish(&progress);
    return ok && (!outputs->junit || report_save(outputs->junit, report_junit, diff, error)) &&
           (!outputs->html || report_save(outputs->html, report_html, diff, error));
}

static bool apply_update(const Arguments *arguments, const DiffOutputs *outputs, const Diff *diff,
                         Error *error) {
    Progress progress;
    const Ticker ticker = progress_start(&progress, arguments, "updating", diff->pairs.count);
    const bool ok = update_goldens(diff, outputs->clean, outputs->force, ticker, error);
    progress_finish(&progress);
    const size_t unmatched = diff->summary.counts[VERDICT_MISSING];
    if (ok && unmatched > 0 && !outputs->clean)
        print_note(arguments, "ACTUAL lacks %zu of the images in %s; --clean would remove them",
                   unmatched, diff->expected.operand);
    return ok;
}

static void print_changes(const Diff *diff, bool cleaned) {
    size_t counts[CHANGE_COUNT] = {0};
    for (size_t i = 0; i < diff->pairs.count; i++) {
        const Change change = update_change(&diff->pairs.items[i], cleaned);
        counts[change]++;
        if (change == CHANGE_NONE)
            continue;
        printf("%s ", change_names[change]);
        escape_write(stdout, diff->pairs.items[i].golden.path, ESCAPE_LINE);
        putchar('\n');
    }
    for (Change change = CHANGE_ADD; change < CHANGE_COUNT; change++)
        printf("%zu %s, ", counts[change], change_names[change]);
    printf("%zu %s\n", counts[CHANGE_NONE], change_names[CHANGE_NONE]);
}

// The frames are streamed, as there may be millions.
static bool print_as_json(const Diff *diff, const DiffOutputs *outputs, Error *error) {
    char *notes = json_finish(take_notes(), error);
    if (!notes)
        return false;
    putchar('{');
    report_json_members(stdout, diff);
    for (Change change = CHANGE_ADD; outputs->update && change < CHANGE_COUNT; change++) {
        printf(",\n  \"%s\": [", change_names[change]);
        for (size_t i = 0, listed = 0; i < diff->pairs.count; i++) {
            if (update_change(&diff->pairs.items[i], outputs->clean) != change)
                continue;
            fputs(listed++ > 0 ? ", " : "", stdout);
            escape_json_string(stdout, diff->pairs.items[i].golden.name);
        }
        putchar(']');
    }
    fputs(",\n  \"notes\": ", stdout);
    escape_write(stdout, notes, ESCAPE_STRAY_BYTES);
    puts("\n}");
    free(notes);
    return true;
}

static ExitCode print_result(const Arguments *arguments, const DiffOutputs *outputs,
                             const Diff *diff) {
    Error error;
    if (option_given(arguments, &option_json)) {
        if (!print_as_json(diff, outputs, &error))
            return print_error(&error);
    } else if (outputs->update) {
        print_changes(diff, outputs->clean);
    } else {
        report_text(stdout, diff);
    }
    if (outputs->update || diff_failures(diff) == 0)
        return EXIT_DONE;
    const size_t unreadable = diff->summary.counts[VERDICT_UNREADABLE];
    if (unreadable == 0)
        return EXIT_DIFFERENT;
    const Pair *pair = diff->pairs.items;
    while (!pair->problem)
        pair++;
    error_set(&error, ERROR_INPUT, "%zu frame%s could not be read: %s", unreadable,
              plural(unreadable), pair->problem);
    return print_error(&error);
}

static ExitCode run(const Arguments *arguments) {
    Error error;
    DiffOutputs outputs;
    SceneOperand scene = {0};
    Diff diff = {0};
    const bool ok =
        read_rule(arguments, &diff.rule, &error) && read_outputs(arguments, &outputs, &error) &&
        find_pairs(arguments, outputs.update, &scene, &diff, &error) &&
        guard_outputs(&diff, &outputs, &error) && judge(arguments, &outputs, &diff, &error) &&
        (!outputs.update || apply_update(arguments, &outputs, &diff, &error)) &&
        (!outputs.heat_folder || diff_remove_old_heat_maps(&diff, outputs.heat_folder, &error));
    const ExitCode code = ok ? print_result(arguments, &outputs, &diff) : print_error(&error);
    diff_free(&diff);
    picture_options_close(&scene);
    return code;
}

const Command command_diff = {
    .name = "diff",
    .operands = "EXPECTED ACTUAL",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "compare frames with golden images",
    .details =
        "Compares two PNG files, two folders or two patterns such as shot_####.png. ACTUAL "
        "may be a scene, which is rendered in memory. By default every sample must be equal, "
        "alpha included, and a missing, extra or resized frame fails. Exits with 0 if all "
        "frames pass, 1 if any fails, and 2 if any is unreadable.",
    .example = "sonarfx diff golden/ scene.json --update\n  "
               "sonarfx diff golden/ scene.json --html report.html",
    .options = OPTIONS(&tolerance, &max_pixels, &hard_fail, &min_psnr, &ignore, &out, &html, &junit,
                       &update, &clean, &option_force, SCENE_OPTIONS),
    .run = run,
};
