// Digests are chained: each addition is hashed together with the digest so far.
#include "core/base/digest.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

void digest_add(Digest *digest, const void *bytes, size_t size) {
    const XXH128_hash_t added = XXH3_128bits(bytes, size);
    const uint64_t both[] = {digest->low, digest->high, added.low64, added.high64};
    const XXH128_hash_t sum = XXH3_128bits(both, sizeof both);
    *digest = (Digest){sum.low64, sum.high64};
}

void digest_add_text(Digest *digest, const char *text) {
    digest_add(digest, text, strlen(text));
}

void digest_add_numbers(Digest *digest, const double *numbers, size_t count) {
    enum { BATCH = 32 };
    for (size_t first = 0; first < count; first += BATCH) {
        double plain[BATCH];
        const size_t size = count - first < BATCH ? count - first : BATCH;
        for (size_t i = 0; i < size; i++)
            plain[i] = numbers[first + i] == 0 ? 0 : numbers[first + i];
        digest_add(digest, plain, size * sizeof(double));
    }
}

struct DigestEntry {
    Digest key;
    void *value; // NULL in a free entry
};

// The entry that holds the key, or the free one where it belongs. A map is at most half full.
static struct DigestEntry *entry_for(const DigestMap *map, Digest key) {
    for (size_t i = key.low;; i++) {
        struct DigestEntry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->value || digests_equal(entry->key, key))
            return entry;
    }
}

void *digest_map_get(const DigestMap *map, Digest key) {
    return map->capacity ? entry_for(map, key)->value : NULL;
}

static bool grow(DigestMap *map, Error *error) {
    DigestMap larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 64};
    larger.entries = memory_new(larger.capacity, sizeof *larger.entries, error);
    if (!larger.entries)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].value)
            *entry_for(&larger, map->entries[i].key) = map->entries[i];
    free(map->entries);
    *map = larger;
    return true;
}

bool digest_map_put(DigestMap *map, Digest key, void *value, Error *error) {
    if (2 * map->count >= map->capacity && !grow(map, error))
        return false;
    *entry_for(map, key) = (struct DigestEntry){key, value};
    map->count++;
    return true;
}
