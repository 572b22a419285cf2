// The shadow maps of all frames in flight. Frames that need the same map draw it once between them,
// and a map that none holds any longer gives its memory to the next.
#pragma once

#include <pthread.h>

#include "core/base/digest.h"
#include "core/lighting/shadow.h"

typedef struct {
    // Its holders take turns at `drawing`, and the first to find it undrawn draws it. It is then
    // only read.
    pthread_mutex_t drawing;
    bool is_drawn;
    ShadowMap map;

    // Under the cache's mutex
    Digest key;
    int holders;
} CachedMap;

// For one scene.
typedef struct {
    pthread_mutex_t mutex;
    LIST(CachedMap *) maps;
} ShadowCache;

#define SHADOW_CACHE_INIT                                                                          \
    { .mutex = PTHREAD_MUTEX_INITIALIZER }

typedef struct {
    Digest key;    // of all that decides the map
    size_t texels; // 0 if none is wanted
} MapRequest;

// Gives up the maps in `held`, and puts there the one for each request, or NULL.
bool shadow_cache_exchange(ShadowCache *cache, CachedMap *held[MAX_SHADOW_MAPS],
                           const MapRequest requests[MAX_SHADOW_MAPS], Error *error);

void shadow_cache_free(ShadowCache *cache);
