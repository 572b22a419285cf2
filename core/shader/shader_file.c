#include "core/shader/shader_file.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "core/base/limits.h"
#include "core/json/json.h"
#include "core/os/file.h"
#include "core/shader/shadertoy.h"

bool shader_file_is_glsl(const char *path) {
    return path_has_extension(path, ".glsl") || path_has_extension(path, ".frag") ||
           path_has_extension(path, ".fs");
}

// Every scene passes through here, so only a file that has the key is parsed. One that then has a
// mistake is left for the reader of scenes to explain.
static bool is_shadertoy(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    Error ignored;
    Bytes text = {0};
    cJSON *json = file_read(path, LIMIT_JSON_BYTES, &text, &ignored) &&
                          strstr((char *)text.items, "\"renderpass\"")
                      ? json_parse((char *)text.items, text.count, path, &(JsonRules){0}, &ignored)
                      : NULL;
    const bool found = shadertoy_find(json) != NULL;
    cJSON_Delete(json);
    free(text.items);
    return found;
}

bool shader_file_is_shader(const char *path) {
    return shader_file_is_glsl(path) || is_shadertoy(path);
}

bool shader_file_draws_pictures(const char *path, bool *draws_pictures, Error *error) {
    *draws_pictures = true;
    if (!shader_file_is_glsl(path))
        return true;
    Arena arena = {0};
    Sources sources = {0};
    Glsl glsl = {.name = path, .source = {.arena = &arena, .files = &sources}};
    const bool ok = source_add_file(&glsl.source, path, error) && glsl_find_form(&glsl, error);
    *draws_pictures = !glsl.has_surface && !glsl.has_vertex;
    glsl_free(&glsl);
    sources_free(&sources);
    arena_free(&arena);
    return ok;
}
