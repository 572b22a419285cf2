#include "core/render/shadow_cache.h"

#include <stdlib.h>

static CachedMap *find_map(const ShadowCache *cache, Digest key) {
    for (size_t i = 0; i < cache->maps.count; i++)
        if (digests_equal(cache->maps.items[i]->key, key))
            return cache->maps.items[i];
    return NULL;
}

// For a new key, the smallest that nothing holds and that has a fitting size.
static CachedMap *recycle_map(ShadowCache *cache, const MapRequest *request, Error *error) {
    CachedMap *best = NULL;
    for (size_t i = 0; i < cache->maps.count; i++) {
        CachedMap *cached = cache->maps.items[i];
        if (cached->holders == 0 && shadow_map_suits(&cached->map, request->texels) &&
            (!best || cached->map.capacity < best->map.capacity))
            best = cached;
    }
    if (!best) {
        if (!list_append_new(&cache->maps, error))
            return NULL;
        best = cache->maps.items[cache->maps.count - 1];
        pthread_mutex_init(&best->drawing, NULL);
    }
    best->key = request->key;
    best->is_drawn = false;
    return best;
}

// Those that are there are held first, so that none of them is recycled.
static bool exchange(ShadowCache *cache, CachedMap **held, const MapRequest *requests,
                     Error *error) {
    for (int i = 0; i < MAX_SHADOW_MAPS; i++) {
        if (held[i])
            held[i]->holders--;
        held[i] = requests[i].texels > 0 ? find_map(cache, requests[i].key) : NULL;
        if (held[i])
            held[i]->holders++;
    }
    for (int i = 0; i < MAX_SHADOW_MAPS; i++) {
        if (held[i] || requests[i].texels == 0)
            continue;
        held[i] = recycle_map(cache, &requests[i], error);
        if (!held[i])
            return false;
        held[i]->holders++;
    }
    return true;
}

bool shadow_cache_exchange(ShadowCache *cache, CachedMap *held[MAX_SHADOW_MAPS],
                           const MapRequest requests[MAX_SHADOW_MAPS], Error *error) {
    pthread_mutex_lock(&cache->mutex);
    const bool ok = exchange(cache, held, requests, error);
    pthread_mutex_unlock(&cache->mutex);
    return ok;
}

void shadow_cache_free(ShadowCache *cache) {
    for (size_t i = 0; i < cache->maps.count; i++) {
        shadow_map_free(&cache->maps.items[i]->map);
        free(cache->maps.items[i]);
    }
    free(cache->maps.items);
}
