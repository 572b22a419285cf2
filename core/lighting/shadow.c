#include "core/lighting/shadow.h"

#include <assert.h>
#include <stdlib.h>

bool shadow_map_summarize(ShadowMap *map, Error *error) {
    const TextureLevel *level = map->distances.levels;
    assert(level->width % SHADOW_CELL == 0 && level->height % SHADOW_CELL == 0);
    const int rows = level->height / SHADOW_CELL;
    map->cell_columns = level->width / SHADOW_CELL;
    free(map->cells);
    map->cells = memory_new(rows * map->cell_columns, sizeof *map->cells, error);
    return map->cells && parallel_for(rows, ISA_SELECT(summarize_shadow_cells), map, error);
}

void shadow_map_free(ShadowMap *map) {
    texture_free(&map->distances);
    free(map->cells);
    map->cells = NULL;
}
