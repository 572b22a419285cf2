#include "cmd/file_scenes.h"

#include <stdlib.h>

#include "cmd/print.h"
#include "core/os/file.h"

static const FileScene *const kinds[] = {&model_scene, &shader_scene, &unity_scene};

static const FileScene *kind_of(const char *path) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i]->accepts(path))
            return kinds[i];
    return NULL;
}

bool file_stands_for_scene(const char *path) {
    return kind_of(path) != NULL;
}

bool file_scene_text(const char *path, bool beside, Arena *arena, const char **text, Error *error) {
    const FileScene *kind = kind_of(path);
    char *reference =
        kind ? json_finish(cJSON_CreateString(beside ? path_file_name(path) : path), error) : NULL;
    *text = reference ? kind->write(path, reference, arena, error) : NULL;
    free(reference);
    return !kind || *text;
}
