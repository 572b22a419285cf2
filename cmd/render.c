// sonarfx render: a scene's frames as PNG or EXR files, a video or a raw stream.
#include <unistd.h>

#include "cmd/command.h"
#include "cmd/output_options.h"
#include "cmd/progress.h"
#include "cmd/scene_options.h"
#include "cmd/watch.h"
#include "core/sequence/destination.h"
#include "core/sequence/file_sequence.h"

static const Option option_resume = {
    "resume", NULL, "keep the frames that are whole and were made from the same inputs", 0};
static const Option option_clean = {
    "clean", NULL,
    "afterwards, remove sonarfx's frames that match OUTPUT and lie outside the scene's range", 0};

typedef struct {
    size_t rendered, kept, removed;
    double seconds;
} Outcome;

static bool check_options(const Arguments *arguments, const Destination *destination,
                          Error *error) {
    static const Option *const for_files[] = {&option_resume, &option_clean};
    for (size_t i = 0; destination->kind != DESTINATION_FILES && i < COUNT_OF(for_files); i++)
        if (option_given(arguments, for_files[i]))
            return fail_input(error, "--%s is for PNG and EXR files, not for \"%s\"",
                              for_files[i]->name, destination->name);
    const bool is_exr = path_is_exr(destination->name);
    if (option_given(arguments, &option_png) && (destination->kind != DESTINATION_FILES || is_exr))
        return fail_input(error, "--png is for PNG files, not for %s\"%s\"",
                          is_exr ? "the EXR output " : "", destination->name);
    if (destination->kind != DESTINATION_RAW)
        return true;
    if (option_given(arguments, &option_json))
        return fail_input(error, "--json and raw frames cannot share standard output");
    return !isatty(STDOUT_FILENO) ||
           fail_input(error, "raw frames are not for a terminal; send them to a pipe or a file");
}

static bool prepare_files(const Arguments *arguments, FileSequence *sequence, Outcome *outcome,
                          Error *error) {
    const size_t selected = sequence->selection->frames.count;
    Progress progress;
    const Ticker ticker = progress_start(&progress, arguments, "checking", selected);
    const bool ok = file_sequence_prepare(sequence, sequence->resume ? ticker : (Ticker){0}, error);
    outcome->seconds = progress_finish(&progress);
    outcome->kept = selected - sequence->selection->frames.count;
    return ok;
}

static bool draw(const Arguments *arguments, const Selection *selection,
                 const Destination *destination, FileSequence *files, Outcome *outcome,
                 Error *error) {
    outcome->rendered = selection->frames.count;
    if (outcome->rendered == 0)
        return true;
    Progress progress;
    const Ticker ticker = progress_start(&progress, arguments, "rendering", outcome->rendered);
    bool ok;
    if (destination->kind == DESTINATION_FILES)
        ok = file_sequence_render(files, ticker, error);
    else if (destination->kind == DESTINATION_VIDEO)
        ok = video_render(selection, destination->video, destination->name,
                          option_given(arguments, &option_force), ticker, error);
    else
        ok = video_render_raw(selection, STDOUT_FILENO, "to standard output", ticker, error);
    outcome->seconds += progress_finish(&progress);
    return ok;
}

static bool render_files(const Arguments *arguments, Selection *selection,
                         const Destination *destination, Outcome *outcome, Error *error) {
    FileSequence sequence = {.selection = selection,
                             .pattern = &destination->pattern,
                             .resume = option_given(arguments, &option_resume),
                             .clean = option_given(arguments, &option_clean),
                             .force = option_given(arguments, &option_force)};
    const bool ok = output_options_small(arguments, &sequence.small, error) &&
                    prepare_files(arguments, &sequence, outcome, error) &&
                    draw(arguments, selection, destination, &sequence, outcome, error) &&
                    file_sequence_clean(&sequence, &outcome->removed, error);
    file_sequence_free(&sequence);
    return ok;
}

static bool report(const Arguments *arguments, const Scene *scene, const Destination *destination,
                   const Outcome *outcome, Error *error) {
    if (outcome->removed > 0)
        print_status(arguments, "removed %zu frame%s outside the scene's range", outcome->removed,
                     plural(outcome->removed));
    if (outcome->kept > 0)
        print_status(arguments, "kept %zu finished frame%s", outcome->kept, plural(outcome->kept));
    print_status(arguments, "rendered %zu frame%s to %s in %.2f s", outcome->rendered,
                 plural(outcome->rendered),
                 destination->kind == DESTINATION_RAW ? "standard output" : destination->name,
                 outcome->seconds);
    if (!option_given(arguments, &option_json))
        return true;
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "output", destination->name);
    cJSON_AddNumberToObject(json, "width", scene->format.width);
    cJSON_AddNumberToObject(json, "height", scene->format.height);
    cJSON_AddNumberToObject(json, "rendered", (double)outcome->rendered);
    cJSON_AddNumberToObject(json, "kept", (double)outcome->kept);
    cJSON_AddNumberToObject(json, "removed", (double)outcome->removed);
    cJSON_AddNumberToObject(json, "seconds", round(outcome->seconds * 1e4) / 1e4);
    cJSON_AddStringToObject(json, "fingerprint", scene->fingerprint);
    return print_json_result(json, error);
}

static bool render(const Arguments *arguments, Selection *selection, ExitCode *code, Error *error) {
    (void)code;
    Destination destination;
    Outcome outcome = {0};
    return destination_choose(&destination, option_value(arguments, &option_output), selection,
                              error) &&
           check_options(arguments, &destination, error) &&
           selection_check_times(selection, error) &&
           (destination.kind == DESTINATION_FILES
                ? render_files(arguments, selection, &destination, &outcome, error)
                : draw(arguments, selection, &destination, NULL, &outcome, error)) &&
           report(arguments, selection->scene, &destination, &outcome, error);
}

static ExitCode run(const Arguments *arguments) {
    return (option_given(arguments, &option_watch) ? watch_scene : scene_options_run)(
        arguments, (SceneSource){.path = arguments->operands[0]}, render);
}

const Command command_render = {
    .name = "render",
    .operands = "SCENE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "draw a scene to PNG or EXR frames or a video",
    .details = "Draws the frames of SCENE, which is - for standard input. OUTPUT is a numbered "
               "sequence (out/shot_####.png or out/shot_%04d.png), a folder (out/), one picture "
               "(still.png), a video (.mp4, .mov, .webm or .gif), or - for raw RGBA frames. "
               "Pictures that end in .exr hold linear light and any number of --passes. The "
               "default is the scene's \"output\", or else frames/NAME_####.png.",
    .example = "sonarfx render sea.json -o out/ --size 1280x720 --frames 0-59",
    .options = OPTIONS(&option_output, &option_resume, &option_clean, &option_force, &option_png,
                       &option_watch, SCENE_OPTIONS),
    .run = run,
};
