// Finds receivers in a shadow map. Most are far from any shadow's edge, and the map's bounds settle
// them; only the others go on to the filter.
#include "core/lighting/shadow_filter.h"
#include "core/simd/lanes.h"
#include "core/simd/matrix.h"

enum { STEEPEST_SLOPE = 32 }; // of the cone, as SHADOW_LEAST_SLOPE

// Rounding in the map's distances is allowed for by this share of a texel's step up the cone.
#define SLOPE_BIAS 0.1f

// Nothing casts near the map's edge or beyond it, so what lies there is not wanted.
LANES_INLINE ReceiverSets project(const ShadowMap *map, int index, bool perspective,
                                  Receiver *receivers, VectorSet set) {
    const Matrix to_texels = map->to_texels;
    const TextureLevel level = *map->distances.levels;
    const float margin = map->radius + TAPS_AT_ONCE;
    const float last_u = level.width - 1 - margin, last_v = level.height - 1 - margin;
    const float least_bias = 2 * SLOPE_BIAS * SHADOW_LEAST_SLOPE / map->zoom;
    const float *eroded = map->eroded;
    ReceiverSets sets = {0};
    FOR_EACH_VECTOR (i, set) {
        Receiver *r = &receivers[i];
        const Floats3 at = matrix_apply(&to_texels, *r->position);
        const Floats u = perspective ? at.x * (1 / at.z) : at.x;
        const Floats v = perspective ? at.y * (1 / at.z) : at.y;
        const Floats2 inside = {lanes_clamp(u, margin, last_u), lanes_clamp(v, margin, last_v)};
        const Floats2 whole = {lanes_floor(inside.x), lanes_floor(inside.y)};
        const Ints texel = round_to_ints(whole.x) | round_to_ints(whole.y) << 16;
        const Mask wanted = takes_map(r, index) & ints_equal((Ints)u, (Ints)inside.x) &
                            ints_equal((Ints)v, (Ints)inside.y);
        r->texel = texel;
        r->fraction = (Floats2){inside.x - whole.x, inside.y - whole.y};
        r->distance = perspective ? at.z * (1 - least_bias) : at.z - least_bias;
        r->wanted = wanted;
        sets.spread |= vector_if_any(wanted, i);
    }
    FOR_EACH_VECTOR (i, HAS_WINDOWS ? sets.spread : 0) {
        Receiver *r = &receivers[i];
        const Ints corner = top_left_of(r->texel, r->wanted), offsets = r->texel - corner;
        r->corner = index_of_places(corner, level.stride)[0];
        r->in_window = index_of_places(offsets, WINDOW_WIDTH);
        sets.compact |= (VectorSet)fit_in_window(offsets, r->wanted, TAPS_AT_ONCE) << i;
        prefetch_rows(eroded + r->corner + TAPS_AT_ONCE, level.stride, WINDOW_ROWS + 1);
    }
    sets.spread &= ~sets.compact;
    return sets;
}

// ---- The eroded map

// Returns the vectors that have lanes left, as does settle_by_cells.
LANES_INLINE VectorSet settle_by_erosion(const float *eroded, int stride, Receiver *receivers,
                                         VectorSet set, bool compact) {
    VectorSet left = 0;
    FOR_EACH_VECTOR (i, set) {
        Receiver *r = &receivers[i];
        RowPlaces places;
        if (!compact)
            place_rows(&places, index_of_places(r->texel, stride), sizeof(float));
        Floats rows[2];
        UNROLLED for (int y = 0; y < 2; y++) {
            Ints pair[4];
            if (compact)
                gather_from_window(eroded + r->corner + y * stride, stride, r->in_window, 2, pair);
            else
                gather_rows(eroded + y * stride, &places, 1, pair);
            rows[y] = mix((Floats)pair[0], (Floats)pair[1], r->fraction.x);
        }
        const Mask wanted = r->wanted & less(mix(rows[0], rows[1], r->fraction.y), r->distance);
        r->wanted = wanted;
        left |= vector_if_any(wanted, i);
    }
    return left;
}

// ---- The cone

LANES_INLINE void open_cones(const ShadowMap *map, bool perspective, Receiver *receivers,
                             VectorSet set) {
    const Matrix to_light = map->to_light;
    const float per_texel = 1 / map->zoom, rounding = map->rounding;
    FOR_EACH_VECTOR (i, set) {
        Receiver *r = &receivers[i];
        const Floats3 at = matrix_apply(&to_light, *r->position);
        const Floats3 normal = matrix_apply_to_direction(&to_light, *r->face_normal);
        const Floats texel = perspective ? at.z * per_texel : splat(per_texel);
        const Floats steepness = perspective ? 1.05f * at.z / dot3(normal, at) : 1.05f / normal.z;
        const Floats2 slope = {
            lanes_clamp(lanes_abs(normal.x * steepness), SHADOW_LEAST_SLOPE, STEEPEST_SLOPE),
            lanes_clamp(lanes_abs(normal.y * steepness), SHADOW_LEAST_SLOPE, STEEPEST_SLOPE)};
        r->slope = (Floats2){texel * slope.x, texel * slope.y};
        r->distance = at.z - (SLOPE_BIAS * (r->slope.x + r->slope.y) +
                              (0x1p-19f * lanes_abs(at.z) + rounding));
    }
}

// These settle what lies deep in a shadow, and lit slopes that are too steep for the eroded map.
static VectorSet settle_by_cells(const ShadowMap *map, int index, Receiver *receivers,
                                 VectorSet set) {
    const ShadowCell *cells = map->cells;
    const int columns = map->cell_columns;
    const float radius = map->radius;
    const int32_t within = (SHADOW_CELL - 1) * 0x10001;
    RowPlaces places[MAX_VECTORS];
    FOR_EACH_VECTOR (i, set) {
        const Ints cell = (Ints)((Uints)(receivers[i].texel & ~within) / SHADOW_CELL);
        place_rows(&places[i], index_of_places(cell, columns), sizeof *cells);
    }
    VectorSet left = 0;
    FOR_EACH_VECTOR (i, set) {
        Receiver *r = &receivers[i];
        union {
            Ints words[4];
            struct {
                Floats least, slope_u, slope_v, most;
            };
        } cell;
        gather_rows(cells, &places[i], 1, cell.words);
        const Floats u = to_floats(r->texel & (SHADOW_CELL - 1)) + r->fraction.x;
        const Floats v = to_floats((r->texel & within) >> 16) + r->fraction.y;
        // The plane comes nearest to the cone at its tip, or at its rim if the plane is steeper.
        const Floats least = cell.least + (cell.slope_u * u + cell.slope_v * v);
        const Floats steeper = positive(lanes_abs(cell.slope_u) - r->slope.x) +
                               positive(lanes_abs(cell.slope_v) - r->slope.y);
        const Mask shaded = r->wanted & less(least - steeper * radius, r->distance);
        const Mask dark = less(cell.most, r->distance - (r->slope.x + r->slope.y) * radius);
        darken(r, shaded & dark, weight_of_map(r, index));
        r->wanted = shaded & ~dark;
        left |= vector_if_any(r->wanted, i);
    }
    return left;
}

LANES_INLINE void look_up(const Shadow *shadow, int index, bool perspective, Receiver *receivers,
                          VectorSet set) {
    const ShadowMap *map = shadow->maps[index];
    const int stride = map->distances.levels->stride;
    ReceiverSets sets = project(map, index, perspective, receivers, set);
    sets.spread = settle_by_erosion(map->eroded, stride, receivers, sets.spread, false);
    sets.compact = settle_by_erosion(map->eroded, stride, receivers, sets.compact, true);
    set = sets.compact | sets.spread;
    if (!set)
        return;
    FOR_EACH_VECTOR (i, sets.compact) { // most of these will be filtered
        prefetch_rows(first_tap(map) + receivers[i].corner + TAPS_AT_ONCE, stride,
                      2 * SHADOW_LEAST_RADIUS + WINDOW_ROWS - 1);
    }
    open_cones(map, perspective, receivers, set);
    set = settle_by_cells(map, index, receivers, set);
    sets.compact &= set;
    sets.spread &= set;
    if (set)
        LANES_NAME(filter_shadow_map)(shadow, index, receivers, sets);
}

void LANES_NAME(look_up_shadow_map)(const Shadow *shadow, int map, Receiver *receivers,
                                    VectorSet set) {
    if (shadow->maps[map]->perspective)
        look_up(shadow, map, true, receivers, set);
    else
        look_up(shadow, map, false, receivers, set);
}
