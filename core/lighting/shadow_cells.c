// Works out a shadow map's cells. Each four lanes work on one.
#include <assert.h>

#include "core/lighting/shadow.h"
#include "core/simd/block.h"
#include "core/simd/lanes.h"
#include "core/simd/lanes_math.h"

// Of the steps to either side, the gentler one is the less likely to cross an outline.
LANES_INLINE Floats gentler_step(Floats before, Floats here, Floats after) {
    return lanes_select(less(lanes_abs(here - before), lanes_abs(after - here)), here - before,
                        after - here);
}

// Any slopes give a true bound; those at the cell's middle usually give a close one.
LANES_INLINE Floats2 slopes_at(const TextureLevel *level, Ints middles) {
    RowPlaces places;
    Floats rows[3];
    place_rows(&places, middles - 1, sizeof(float));
    UNROLLED for (int y = 0; y < 3; y++) {
        rows[y] = (Floats)load_rows(level->floats + (y - 1) * level->stride, &places, 0);
    }
    const Floats here = (Floats)REORDERED(rows[1], QUAD_RIGHT);
    return (Floats2){gentler_step((Floats)REORDERED(rows[1], QUAD_CORNER), here,
                                  (Floats)REORDERED(rows[1], QUAD_BELOW)),
                     gentler_step((Floats)REORDERED(rows[0], QUAD_RIGHT), here,
                                  (Floats)REORDERED(rows[2], QUAD_RIGHT))};
}

LANES_INLINE Floats least_of_four(Floats values) {
    values = lanes_min(values, (Floats)REORDERED(values, OTHER_COLUMN));
    return lanes_min(values, (Floats)REORDERED(values, OTHER_ROW));
}

void LANES_NAME(bound_shadow_cells)(const ShadowMap *map, int row) {
    const TextureLevel level = *map->distances.levels;
    const int side = SHADOW_CELL + 2 * map->radius, top = row * SHADOW_CELL;
    const int first_y = int_min(int_max(0, top - map->radius), level.height - side);
    const Ints part = LANE_NUMBERS % 4;
    assert(map->cell_columns % (LANES / 4) == 0 && side % 4 == 0);
    for (int column = 0; column < map->cell_columns; column += LANES / 4) {
        const Ints left = (column + LANE_NUMBERS / 4) * SHADOW_CELL;
        const Ints first_x =
            ints_min(ints_max(left - map->radius, splat_int(0)), splat_int(level.width - side));
        const Floats2 slope =
            slopes_at(&level, left + SHADOW_CELL / 2 + (top + SHADOW_CELL / 2) * level.stride);
        RowPlaces places;
        place_rows(&places, first_x + first_y * level.stride, sizeof(float));
        Floats least = splat(INFINITY), most = -least;
        for (int x = 0; x < side; x += 4) {
            const Floats across = to_floats(first_x - left + x + part) * slope.x;
            Floats down = splat((float)(first_y - top));
            _Pragma("GCC unroll 4") for (int y = 0; y < side; y++, down += 1) {
                const Floats texels =
                    (Floats)load_rows(level.floats + y * level.stride + x, &places, 0);
                least = lanes_min(texels - (across + down * slope.y), least);
                most = lanes_max(texels, most);
            }
        }
        Ints words[4] = {(Ints)least_of_four(least), (Ints)slope.x, (Ints)slope.y,
                         (Ints)-least_of_four(-most)};
        transpose_rows(words);
        store_ints(&map->cells[row * map->cell_columns + column], words[0]);
    }
}
