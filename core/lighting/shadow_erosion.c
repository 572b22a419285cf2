// Makes the eroded map from the distances.
#include "core/lighting/shadow_erosion.h"

#include "core/os/parallel.h"
#include "core/simd/lanes.h"

enum { ROWS_AT_ONCE = 32 };

// The least of the distances up to `radius` steps to either side, each raised by the cone. One
// step adds `rise`, which in perspective is a share of the distance.
LANES_INLINE Floats erode(const float *at, ptrdiff_t step, int radius, float rise,
                          bool perspective) {
    Floats least = load_floats(at);
    UNROLLED for (int i = 1; i <= radius; i++) {
        const Floats nearer = lanes_min(load_floats(at - i * step), load_floats(at + i * step));
        least = lanes_min(least, perspective ? nearer * (1 + i * rise) : nearer + i * rise);
    }
    return least;
}

// Nothing is looked up near the edges, so the rows there are left out and the columns are wrong.
LANES_INLINE void erode_rows(const ShadowMap *map, int top, int radius, bool perspective) {
    const TextureLevel level = *map->distances.levels;
    const float far = map->far, zoom = map->zoom, rise = SHADOW_LEAST_SLOPE / zoom;
    enum { PADDING = 16 };
    _Alignas(Floats) float down[2][PADDING + SHADOW_MAX_SIDE + PADDING];
    UNROLLED for (int row = 0; row < 2; row++) {
        memset(down[row], 0, PADDING * sizeof(float));
        memset(down[row] + PADDING + level.width, 0, PADDING * sizeof(float));
    }
    const int end = int_min(top + ROWS_AT_ONCE, level.height - radius);
    for (int y = int_max(top, radius); y < end; y += 2) {
        for (int x = 0; x < level.width; x += LANES) {
            UNROLLED for (int row = 0; row < 2; row++) {
                const float *at = level.floats + (ptrdiff_t)(y + row) * level.stride + x;
                store_floats(down[row] + PADDING + x,
                             erode(at, level.stride, radius, rise, perspective));
            }
        }
        uint32_t *words = map->eroded + (ptrdiff_t)y / 2 * level.stride;
        for (int x = 0; x < level.width; x += LANES) {
            Uints codes[2];
            UNROLLED for (int row = 0; row < 2; row++) {
                const Floats least = erode(down[row] + PADDING + x, 1, radius, rise, perspective);
                const Floats beyond = lanes_clamp(codes_beyond(least, far, zoom, perspective),
                                                  FIRST_CODE - LAST_CODE, 0);
                codes[row] = (Uints)(round_to_ints(lanes_floor(beyond)) + LAST_CODE);
            }
            store_ints(words + x, (Ints)((codes[0] & 0xffff) | codes[1] << 16));
        }
    }
}

static bool erode_band(void *context, int band, Error *error) {
    (void)error;
    const ShadowMap *map = context;
    if (map->radius == SHADOW_LEAST_RADIUS && !map->perspective)
        erode_rows(map, band * ROWS_AT_ONCE, SHADOW_LEAST_RADIUS, false);
    else
        erode_rows(map, band * ROWS_AT_ONCE, map->radius, map->perspective);
    return true;
}

bool LANES_NAME(shadow_map_erode)(ShadowMap *map, Error *error) {
    return parallel_for(map->distances.levels->height / ROWS_AT_ONCE, erode_band, map, error);
}
