// Running a command again whenever one of the files that it read is saved.
#pragma once

#include "cmd/scene_options.h"

extern const Option option_watch;

// As scene_options_run, but without end: a failure is printed, and the next save is awaited.
// Returns only if there is nothing to watch, or no memory.
ExitCode watch_scene(const Arguments *arguments, SceneSource source, SceneWork *work);
