// The options of every command that reads a scene, and loading the scene as they say.
#pragma once

#include "cmd/print.h"
#include "core/loader/load.h"
#include "core/sequence/frame_loop.h"

extern const Option option_set, option_size, option_fps, option_depth, option_alpha, option_passes,
    option_frames, option_time, option_shard;

// For a command's OPTIONS(...).
#define SCENE_OPTIONS                                                                              \
    &option_frames, &option_time, &option_shard, &option_set, &option_size, &option_fps,           \
        &option_depth, &option_alpha, &option_passes, &option_threads, &option_quiet, &option_json

// Applies --set and its short forms in the user's order, then source.overrides, and prints the
// scene's notes. The path may be a file that stands for a scene. Release the result with
// scene_free().
Scene *scene_options_load(const Arguments *arguments, SceneSource source, Error *error);

// Narrows a list by --frames and then --shard.
bool scene_options_narrow(const Arguments *arguments, FrameList *frames, Error *error);

// The pictures that --frames, --time and --shard choose; a shard may have none. Release it with
// free(selection->frames.items), after a failure too.
bool scene_options_select(const Arguments *arguments, const Scene *scene, Selection *selection,
                          Error *error);

// Whether none of --frames, --time and --shard is given.
bool scene_options_select_all(const Arguments *arguments);

// The whole of a command that works on one scene: loads it, selects, runs `work`, releases both and
// prints any error. `work` returns false with `error` filled in, or may set `*code`.
typedef bool SceneWork(const Arguments *arguments, Selection *selection, ExitCode *code,
                       Error *error);
ExitCode scene_options_run(const Arguments *arguments, SceneSource source, SceneWork *work);
