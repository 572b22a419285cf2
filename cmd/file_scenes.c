#include "cmd/file_scenes.h"

#include <stdlib.h>

#include "cmd/print.h"
#include "core/os/file.h"

static const FileScene *const kinds[] = {&model_scene, &shader_scene};

bool file_scene_text(const char *path, bool beside, Arena *arena, const char **text, Error *error) {
    *text = NULL;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!kinds[i]->accepts(path))
            continue;
        char *reference =
            json_finish(cJSON_CreateString(beside ? path_file_name(path) : path), error);
        *text = reference ? kinds[i]->write(path, reference, arena, error) : NULL;
        free(reference);
        return *text != NULL;
    }
    return true;
}
