// The scene that stands for a model: a turntable.
#include "cmd/file_scenes.h"
#include "core/os/file.h"

static bool accepts(const char *path) {
    return path_has_extension(path, ".obj") || path_has_extension(path, ".gltf") ||
           path_has_extension(path, ".glb") || path_has_extension(path, ".fbx");
}

static const char *write_scene(const char *path, const char *reference, Arena *arena,
                               Error *error) {
    (void)path;
    return arena_format(arena, error,
                        "{\n"
                        "  \"camera\": {\"orbit\": {\"per_second\": 90}},\n"
                        "  \"objects\": [{\"name\": \"model\", \"mesh\": %s}]\n"
                        "}\n",
                        reference);
}

const FileScene model_scene = {accepts, write_scene};
