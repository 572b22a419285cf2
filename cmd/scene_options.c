// From the shared options to a scene and a selection of its frames.
#include "cmd/scene_options.h"

#include <stdlib.h>

#include "cmd/file_scenes.h"
#include "core/base/limits.h"

const Option option_set = {"set", "PATH=VALUE",
                           "change a value of the scene, as in camera.fov=40 or "
                           "objects[2].effect.speed=3; VALUE is JSON, or else a string",
                           0};
const Option option_size = {"size", "WxH", "the picture's size in pixels", 0};
const Option option_fps = {"fps", "N", "frames a second, as in 60, 29.97 or 30000/1001", 0};
const Option option_depth = {"depth", "8|16", "bits a channel", 0};
const Option option_alpha = {"alpha", "straight|premultiplied",
                             "how colour is stored on a transparent background", 0};
const Option option_passes = {"passes", "LIST",
                              "what to write, with commas between: color, depth, normal, id, "
                              "motion; only EXR files take several",
                              0};
const Option option_frames = {
    "frames", "LIST", "only these frames: 7, 0-59, 0..59, 0-119x4, or several with commas", 0};
const Option option_time = {"time", "SECONDS", "one picture at this time, in place of frames", 0};
const Option option_shard = {"shard", "I/N", "part I of N of the frames, counting from 0", 0};

// From names with commas between them to the key and a JSON list.
static const char *passes_override(const char *names, Arena *arena, Error *error) {
    char *rest = arena_format(arena, error, "%s", names);
    cJSON *list = cJSON_CreateArray();
    bool ok = rest && list;
    while (ok && rest)
        ok = cJSON_AddItemToArray(list, cJSON_CreateString(strsep(&rest, ",")));
    char *text = ok ? cJSON_PrintUnformatted(list) : NULL;
    const char *override = text ? arena_format(arena, error, "passes=%s", text) : NULL;
    if (!text)
        error_set(error, ERROR_SYSTEM, "out of memory");
    free(text);
    cJSON_Delete(list);
    return override;
}

// Sets `*override` to PATH=VALUE, or to NULL for an option that changes nothing in the scene.
static bool override_for(GivenOption given, Arena *arena, const char **override, Error *error) {
    const Option *option = given.option;
    *override = NULL;
    if (option == &option_set) {
        *override = given.value;
    } else if (option == &option_size) {
        const Arguments alone = {.options = {&given, 1, 1}};
        int size[2] = {0};
        if (!option_pair(&alone, option, 'x', 1, LIMIT_SIDE, size, error))
            return false;
        *override = arena_format(arena, error, "size=[%d,%d]", size[0], size[1]);
    } else if (option == &option_passes) {
        *override = passes_override(given.value, arena, error);
    } else if (option == &option_fps || option == &option_depth || option == &option_alpha) {
        *override = arena_format(arena, error, "%s=%s", option->name, given.value);
    } else {
        return true;
    }
    return *override != NULL;
}

static bool add_overrides(const Arguments *arguments, SceneSource *source, Arena *arena,
                          Error *error) {
    const char **overrides = arena_new(arena, arguments->options.count + source->override_count,
                                       sizeof *overrides, error);
    if (!overrides)
        return false;
    int count = 0;
    for (size_t i = 0; i < arguments->options.count; i++) {
        if (!override_for(arguments->options.items[i], arena, &overrides[count], error))
            return false;
        count += overrides[count] != NULL;
    }
    for (int i = 0; i < source->override_count; i++)
        overrides[count++] = source->overrides[i];
    source->overrides = overrides;
    source->override_count = count;
    return true;
}

Scene *scene_options_load(const Arguments *arguments, SceneSource source, Error *error) {
    Arena arena = {0};
    Scene *scene = NULL;
    if (add_overrides(arguments, &source, &arena, error) &&
        file_scene_text(source.path, true, &arena, &source.text, error))
        scene = scene_load(&source, error);
    else if (source.report)
        source.report(source.report_context, error);
    arena_free(&arena);
    for (int i = 0; scene && i < scene->note_count; i++)
        print_note(arguments, "%s", scene->notes[i]);
    return scene;
}

bool scene_options_narrow(const Arguments *arguments, FrameList *frames, Error *error) {
    const char *list = option_value(arguments, &option_frames);
    if (list && !frame_list_keep(frames, list, error))
        return fail_within(error, "--frames");
    int shard[2] = {0, 1};
    if (!option_pair(arguments, &option_shard, '/', 0, LIMIT_NUMBER, shard, error))
        return false;
    if (shard[0] >= shard[1])
        return fail_input(error, "--shard: in %d/%d, I must be below N, as shards count from 0",
                          shard[0], shard[1]);
    frame_list_keep_shard(frames, shard[0], shard[1]);
    return true;
}

bool scene_options_select(const Arguments *arguments, const Scene *scene, Selection *selection,
                          Error *error) {
    *selection = (Selection){.scene = scene};
    const bool at_time = option_given(arguments, &option_time);
    if (at_time && option_given(arguments, &option_frames))
        return fail_input(error, "--time and --frames cannot be used together");
    return option_number(arguments, &option_time, -LIMIT_NUMBER, LIMIT_NUMBER, &selection->time,
                         error) &&
           frame_list_fill(&selection->frames, at_time ? FRAME_AT_TIME : scene->first_frame,
                           at_time ? 1 : scene->frame_count, error) &&
           scene_options_narrow(arguments, &selection->frames, error);
}

bool scene_options_select_all(const Arguments *arguments) {
    return !option_given(arguments, &option_frames) && !option_given(arguments, &option_time) &&
           !option_given(arguments, &option_shard);
}

ExitCode scene_options_run(const Arguments *arguments, SceneSource source, SceneWork *work) {
    Error error;
    Scene *scene = scene_options_load(arguments, source, &error);
    if (!scene)
        return print_error(&error);
    Selection selection;
    ExitCode code = EXIT_DONE;
    if (!scene_options_select(arguments, scene, &selection, &error) ||
        !work(arguments, &selection, &code, &error))
        code = print_error(&error);
    free(selection.frames.items);
    scene_free(scene);
    return code;
}
