// Files that stand for a scene, such as a model: `init` prints the scene that shows one, and every
// other command loads that scene in the file's place.
#pragma once

#include "core/base/memory.h"

// A kind of file defines one of these, and has a line in file_scenes.c.
typedef struct {
    bool (*accepts)(const char *path);

    // The scene's text, in the arena. `reference` is the JSON string, quotes included, by which the
    // scene must name the file.
    const char *(*write)(const char *path, const char *reference, Arena *arena, Error *error);
} FileScene;

extern const FileScene model_scene, shader_scene, unity_scene;

bool file_stands_for_scene(const char *path);

// Sets `*text` to the scene that stands for the file, or to NULL if it is of no such kind. The
// scene finds the file if it is read from the file's own folder (`beside`), or else from the
// working folder.
bool file_scene_text(const char *path, bool beside, Arena *arena, const char **text, Error *error);
