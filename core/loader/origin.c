#include "core/loader/origin.h"

#include <assert.h>

const Origin origin_default = {ORIGIN_SCENE, "default"};
const Origin origin_set = {ORIGIN_SCENE, "--set"};
const Origin origin_patch = {ORIGIN_PATCH, "--set"};

// The map places a key by its low word, so that is the address scattered by Fibonacci hashing.
static Digest address_key(const cJSON *json) {
    const uint64_t address = (uintptr_t)json;
    return (Digest){address * UINT64_C(0x9e3779b97f4a7c15) >> 32, address};
}

bool origin_record(Loader *loader, const cJSON *json, const Origin *origin) {
    assert(!origin_recorded(loader, json));
    return digest_map_put(&loader->origins, address_key(json), (void *)origin, &loader->error) ||
           loader_raise(loader, NULL);
}

const Origin *origin_recorded(const Loader *loader, const cJSON *json) {
    return digest_map_get(&loader->origins, address_key(json));
}

const Origin *node_origin(const Loader *loader, const Node *node) {
    const Origin *origin = origin_recorded(loader, node->json);
    assert(origin || node->parent);
    return origin ? origin : node_origin(loader, node->parent);
}

bool is_patch(const Loader *loader, const cJSON *json) {
    return cJSON_IsObject(json) && origin_recorded(loader, json) == &origin_patch;
}

const cJSON *patch_base(const Loader *loader, const cJSON *json) {
    return is_patch(loader, json) ? cJSON_GetObjectItemCaseSensitive(json, PATCH_BASE_KEY) : NULL;
}
