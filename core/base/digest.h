// 128-bit digests (XXH3), and a hash table that has them as keys.
#pragma once

#include "core/base/memory.h"

// All zeros is the digest of nothing.
typedef struct {
    uint64_t low, high;
} Digest;

static inline bool digests_equal(Digest a, Digest b) {
    return a.low == b.low && a.high == b.high;
}

void digest_add(Digest *digest, const void *bytes, size_t size);
void digest_add_text(Digest *digest, const char *text);

// -0 counts as 0.
void digest_add_numbers(Digest *digest, const double *numbers, size_t count);

#define DIGEST_ADD_NUMBERS(digest, ...)                                                            \
    digest_add_numbers(digest, (const double[]){__VA_ARGS__},                                      \
                       sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

// All zeros is an empty map. Release it with free(map.entries).
typedef struct {
    struct DigestEntry *entries;
    size_t count, capacity;
} DigestMap;

// NULL if the key is not there.
void *digest_map_get(const DigestMap *map, Digest key);

// The key must be new, and the value not NULL.
bool digest_map_put(DigestMap *map, Digest key, void *value, Error *error);
