#include "core/lighting/shadow.h"

#include <assert.h>
#include <stdlib.h>

#include "core/base/limits.h"
#include "core/os/parallel.h"

typedef float Floats4 __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t Ints4 __attribute__((vector_size(16)));

typedef struct {
    Floats4 least, most;
} Range;

static inline Floats4 choose(Ints4 mask, Floats4 yes, Floats4 no) {
    return (Floats4)((mask & (Ints4)yes) | (~mask & (Ints4)no));
}

static inline Range widened(Range range, Floats4 least, Floats4 most) {
    return (Range){choose(least < range.least, least, range.least),
                   choose(most > range.most, most, range.most)};
}

// The reach is rounded up to whole groups of four columns.
static bool summarize_row(void *context, int row, Error *error) {
    (void)error;
    const ShadowMap *map = context;
    const TextureLevel *level = map->distances.levels;
    const int groups = level->width / 4, reach = divide_up(map->radius, 4);
    const int top = int_max(0, row * SHADOW_CELL - map->radius);
    const int bottom = int_min(level->height, (row + 1) * SHADOW_CELL + map->radius);
    Range columns[LIMIT_SIDE / 4];
    for (int x = 0; x < groups; x++) {
        const Floats4 *texels = (const Floats4 *)level->floats + x;
        Range range = {texels[top * groups], texels[top * groups]};
        for (int y = top + 1; y < bottom; y++)
            range = widened(range, texels[y * groups], texels[y * groups]);
        columns[x] = range;
    }
    for (int cell = 0; cell < map->cell_columns; cell++) {
        const int first = cell * SHADOW_CELL / 4, end = (cell + 1) * SHADOW_CELL / 4;
        Range range = columns[first];
        for (int x = int_max(0, first - reach); x < int_min(groups, end + reach); x++)
            range = widened(range, columns[x].least, columns[x].most);
        float *own = map->cells[row * map->cell_columns + cell];
        own[0] = range.least[0];
        own[1] = range.most[0];
        for (int i = 1; i < 4; i++) {
            own[0] = range.least[i] < own[0] ? range.least[i] : own[0];
            own[1] = range.most[i] > own[1] ? range.most[i] : own[1];
        }
    }
    return true;
}

bool shadow_map_summarize(ShadowMap *map, Error *error) {
    const TextureLevel *level = map->distances.levels;
    assert(level->width % SHADOW_CELL == 0 && level->height % SHADOW_CELL == 0);
    const int rows = level->height / SHADOW_CELL;
    map->cell_columns = level->width / SHADOW_CELL;
    free(map->cells);
    // A look-up reads a cell together with the next.
    map->cells = memory_new(rows * map->cell_columns + 1, sizeof *map->cells, error);
    return map->cells && parallel_for(rows, summarize_row, map, error);
}

void shadow_map_free(ShadowMap *map) {
    texture_free(&map->distances);
    free(map->cells);
    map->cells = NULL;
}
