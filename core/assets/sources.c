#include "core/assets/sources.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "core/base/file.h"

void sources_absorb(Sources *sources, const void *bytes, size_t size) {
    XXH128_canonical_t chain[2];
    memcpy(&chain[0], sources->digest, sizeof sources->digest);
    XXH128_canonicalFromHash(&chain[1], XXH3_128bits(bytes, size));
    XXH128_canonicalFromHash(&chain[0], XXH3_128bits(chain, sizeof chain));
    memcpy(sources->digest, &chain[0], sizeof sources->digest);
}

bool sources_add_path(Sources *sources, const char *path, Error *error) {
    const char *copy = arena_format(&sources->arena, error, "%s", path);
    return copy && list_append(&sources->paths, copy, error);
}

bool sources_read(Sources *sources, const char *path, size_t limit, Bytes *bytes, Error *error) {
    if (!file_read(path, limit, bytes, error))
        return false;
    sources_absorb(sources, bytes->items, bytes->count);
    return sources_add_path(sources, path, error);
}

bool sources_add_file(Sources *sources, const char *path, size_t limit, Error *error) {
    FILE *file = file_open_stream(path, limit, error);
    if (!file)
        return false;
    for (uint8_t piece[64 * 1024]; !feof(file) && !ferror(file);)
        sources_absorb(sources, piece, fread(piece, 1, sizeof piece, file));
    const bool ok = !ferror(file) || file_fail_to_read(path, error);
    fclose(file);
    return ok && sources_add_path(sources, path, error);
}

void sources_free(Sources *sources) {
    free(sources->paths.items);
    arena_free(&sources->arena);
    *sources = (Sources){0};
}
