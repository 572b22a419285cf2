#include "core/assets/sources.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "core/base/file.h"

// Contents are hashed in pieces of this size, each chained to the digest so far.
enum { PIECE_BYTES = 64 * 1024 };

static void absorb(Sources *sources, const void *bytes, size_t size) {
    XXH128_canonical_t chain[2];
    memcpy(&chain[0], sources->digest, sizeof sources->digest);
    XXH128_canonicalFromHash(&chain[1], XXH3_128bits(bytes, size));
    XXH128_canonicalFromHash(&chain[0], XXH3_128bits(chain, sizeof chain));
    memcpy(sources->digest, &chain[0], sizeof sources->digest);
}

static bool add_path(Sources *sources, const char *path, Error *error) {
    const char *copy = arena_format(&sources->arena, error, "%s", path);
    return copy && list_append(&sources->paths, copy, error);
}

bool sources_add(Sources *sources, const char *path, const void *bytes, size_t size, Error *error) {
    absorb(sources, bytes, size);
    return add_path(sources, path, error);
}

bool sources_read(Sources *sources, const char *path, size_t limit, Bytes *bytes, Error *error) {
    return file_read(path, limit, bytes, error) &&
           sources_add(sources, path, bytes->items, bytes->count, error);
}

bool sources_add_open(Sources *sources, const char *path, int descriptor, Error *error) {
    uint8_t piece[PIECE_BYTES];
    ssize_t got;
    for (off_t offset = 0; (got = pread(descriptor, piece, sizeof piece, offset)) > 0;
         offset += got)
        absorb(sources, piece, got);
    if (got < 0)
        return fail_system(error, "%s: %s", path, strerror(errno));
    return add_path(sources, path, error);
}

void sources_free(Sources *sources) {
    free(sources->paths.items);
    arena_free(&sources->arena);
    *sources = (Sources){0};
}
