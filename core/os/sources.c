#include "core/os/sources.h"

#include <stdlib.h>

#include "core/os/file.h"

bool sources_add_path(Sources *sources, const char *path, Error *error) {
    const char *copy = arena_format(&sources->arena, error, "%s", path);
    return copy && list_append(&sources->paths, copy, error);
}

bool sources_read(Sources *sources, const char *path, size_t limit, Bytes *bytes, Error *error) {
    if (!file_read(path, limit, bytes, error))
        return false;
    digest_add(&sources->digest, bytes->items, bytes->count);
    return sources_add_path(sources, path, error);
}

bool sources_add_file(Sources *sources, const char *path, size_t limit, Error *error) {
    FILE *file = file_open_stream(path, limit, error);
    if (!file)
        return false;
    for (uint8_t piece[64 * 1024]; !feof(file) && !ferror(file);)
        digest_add(&sources->digest, piece, fread(piece, 1, sizeof piece, file));
    const bool ok = !ferror(file) || file_fail_to_read(path, error);
    fclose(file);
    return ok && sources_add_path(sources, path, error);
}

void sources_free(Sources *sources) {
    free(sources->paths.items);
    arena_free(&sources->arena);
    *sources = (Sources){0};
}
