#include "core/lighting/shadow.h"

#include <assert.h>
#include <stdlib.h>

bool shadow_map_suits(const ShadowMap *map, size_t texels) {
    return texels <= map->capacity && map->capacity <= 4 * texels;
}

bool shadow_map_reserve(ShadowMap *map, int width, int height, Error *error) {
    assert(width % 64 == 0 && height % 64 == 0 && width <= SHADOW_MAX_SIDE);
    const size_t texels = (size_t)width * height;
    // A window may reach a little past the last word.
    const size_t bytes = texels * (sizeof(float) + sizeof(int16_t)) + CACHE_LINE;
    // A cascade grows and shrinks as the camera moves. New pages are dear, and spare ones free.
    if (!shadow_map_suits(map, texels)) {
        shadow_map_free(map);
        map->distances.levels->floats = memory_aligned(2, bytes, error);
        if (!map->distances.levels->floats)
            return false;
        map->capacity = 2 * texels;
    }
    float *memory = map->distances.levels->floats;
    map->distances = (Texture){.format = TEXTURE_R_FLOAT,
                               .wrap = WRAP_CLAMP,
                               .filter = FILTER_NEAREST,
                               .level_count = 1,
                               .levels = {{width, height, width, .floats = memory}}};
    map->eroded = (uint32_t *)(memory + texels);
    return true;
}

void shadow_map_free(ShadowMap *map) {
    free(map->distances.levels->floats);
    *map = (ShadowMap){0};
}
