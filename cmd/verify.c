// sonarfx verify: whether a sequence on disk is complete and up to date.
#include <stdio.h>
#include <stdlib.h>

#include "cmd/command.h"
#include "cmd/output_options.h"
#include "cmd/progress.h"
#include "cmd/scene_options.h"
#include "core/sequence/destination.h"
#include "core/sequence/sequence_scan.h"

static const Option option_print_missing = {
    "print-missing", NULL, "print only the missing, corrupt and stale frames, as a --frames list",
    0};

// A selected frame's fault is its FrameStatus.
enum { FIRST_FAULT = FRAME_DONE + 1, FAULT_EXTRA = FRAME_STATUS_COUNT, FAULT_COUNT };
static const char *const fault_names[FAULT_COUNT] = {
    [FRAME_MISSING] = "missing", [FRAME_CORRUPT] = "corrupt", [FRAME_STALE] = "stale",
    [FRAME_ALTERED] = "altered", [FAULT_EXTRA] = "extra",
};

typedef struct {
    const Selection *selection;
    uint8_t *statuses; // for each selected frame
    size_t done;
    FrameList faults[FAULT_COUNT];
    FrameList to_render; // altered frames are someone's work, and are not among them
} Findings;

static bool record_status(void *context, const ScannedFrame *file, Error *error) {
    (void)error;
    const Findings *findings = context;
    findings->statuses[file->index] = frame_status(findings->selection, file);
    return true;
}

static bool list_faults(Findings *findings, Error *error) {
    const FrameList *frames = &findings->selection->frames;
    for (size_t i = 0; i < frames->count; i++) {
        const FrameStatus status = findings->statuses[i];
        if (status == FRAME_DONE)
            findings->done++;
        else if (!list_append(&findings->faults[status], frames->items[i], error) ||
                 (status != FRAME_ALTERED &&
                  !list_append(&findings->to_render, frames->items[i], error)))
            return false;
    }
    return true;
}

static bool find_faults(const Arguments *arguments, const NamePattern *pattern, Findings *findings,
                        Error *error) {
    const Selection *selection = findings->selection;
    findings->statuses = memory_new(selection->frames.count, 1, error);
    Progress progress;
    const Ticker ticker = progress_start(&progress, arguments, "checking", selection->frames.count);
    const bool scanned = findings->statuses &&
                         sequence_scan(selection, pattern, record_status, findings, ticker, error);
    progress_finish(&progress);
    return scanned && list_faults(findings, error) &&
           (!selection_is_whole(selection) ||
            sequence_scan_extras(selection->scene, pattern, &findings->faults[FAULT_EXTRA], error));
}

static bool is_complete(const Findings *findings) {
    return findings->done == findings->selection->frames.count &&
           findings->faults[FAULT_EXTRA].count == 0;
}

// An empty list prints nothing.
static bool print_list(FILE *stream, const char *label, const FrameList *frames, Error *error) {
    char *text = frame_list_text(frames, error);
    const bool ok = text != NULL;
    if (ok && *text)
        fprintf(stream, "%s%s%s\n", label, *label ? ": " : "", text);
    free(text);
    return ok;
}

static bool print_as_text(const char *output, size_t count, const Findings *findings,
                          Error *error) {
    for (int fault = FIRST_FAULT; fault < FAULT_COUNT; fault++)
        if (!print_list(stdout, fault_names[fault], &findings->faults[fault], error))
            return false;
    printf("%s: %zu of %zu frame%s done\n", output, findings->done, count, plural(count));
    return true;
}

static bool print_as_json(const char *output, size_t count, const Findings *findings,
                          Error *error) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "output", output);
    cJSON_AddBoolToObject(json, "complete", is_complete(findings));
    cJSON_AddNumberToObject(json, "frames", (double)count);
    cJSON_AddNumberToObject(json, "done", (double)findings->done);
    for (int fault = FIRST_FAULT; fault < FAULT_COUNT; fault++) {
        const FrameList *frames = &findings->faults[fault];
        cJSON *numbers = cJSON_AddArrayToObject(json, fault_names[fault]);
        for (size_t i = 0; numbers && i < frames->count; i++)
            cJSON_AddItemToArray(numbers, cJSON_CreateNumber(frames->items[i]));
    }
    return print_json_result(json, error);
}

static bool report(const Arguments *arguments, const char *output, size_t count,
                   const Findings *findings, Error *error) {
    if (option_given(arguments, &option_print_missing))
        return print_list(stdout, "", &findings->to_render, error) &&
               (option_given(arguments, &option_quiet) ||
                (print_list(stderr, "altered", &findings->faults[FRAME_ALTERED], error) &&
                 print_list(stderr, "extra", &findings->faults[FAULT_EXTRA], error)));
    return option_given(arguments, &option_json) ? print_as_json(output, count, findings, error)
                                                 : print_as_text(output, count, findings, error);
}

static bool verify(const Arguments *arguments, Selection *selection, ExitCode *code, Error *error) {
    if (selection_is_at_time(selection))
        return fail_input(error, "verify checks numbered frames, and --time has none");
    if (option_given(arguments, &option_print_missing) && option_given(arguments, &option_json))
        return fail_input(error, "--print-missing and --json cannot be used together");
    Destination destination;
    if (!destination_choose(&destination, option_value(arguments, &option_output), selection,
                            error))
        return false;
    if (destination.kind != DESTINATION_FILES)
        return fail_input(error, "verify checks PNG and EXR files, not \"%s\"", destination.name);
    Findings findings = {.selection = selection};
    const bool ok = find_faults(arguments, &destination.pattern, &findings, error) &&
                    report(arguments, destination.name, selection->frames.count, &findings, error);
    *code = is_complete(&findings) ? EXIT_DONE : EXIT_DIFFERENT;
    for (int fault = FIRST_FAULT; fault < FAULT_COUNT; fault++)
        free(findings.faults[fault].items);
    free(findings.statuses);
    free(findings.to_render.items);
    return ok;
}

static ExitCode run(const Arguments *arguments) {
    return scene_options_run(arguments, (SceneSource){.path = arguments->operands[0]}, verify);
}

const Command command_verify = {
    .name = "verify",
    .operands = "SCENE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "find missing, corrupt, stale, altered and extra frames",
    .details =
        "Checks the PNG or EXR files that render would write to OUTPUT, without drawing, and exits "
        "with 1 if any are missing, corrupt, stale, altered or extra. Give it the options that the "
        "render was given, since those that change pixels make frames stale.",
    .example = "sonarfx verify sea.json -o out/ --size 1280x720 --frames 0-59",
    .options = OPTIONS(&option_output, &option_print_missing, SCENE_OPTIONS),
    .run = run,
};
