// Looks up the receivers that may be shadowed: opens their cones, settles those that the map's
// cells can, and passes the others to the filter.
#include "core/lighting/shadow_filter.h"
#include "core/lighting/shadow_receivers.h"
#include "core/simd/lanes.h"
#include "core/simd/matrix.h"

enum { STEEPEST_SLOPE = 32 }; // of the cone, as SHADOW_LEAST_SLOPE

// Of the cell that has a texel.
LANES_INLINE Ints cell_places(Ints texel) {
    return (Ints)((Uints)(texel & ~((SHADOW_CELL - 1) * 0x10001)) / SHADOW_CELL);
}

LANES_INLINE ConeSets locate(const ShadowMap *map, bool perspective, const Receivers *receivers,
                             VectorSet set, Cones *cones) {
    const Matrix to_texels = map->to_texels;
    const TextureLevel level = *map->distances.levels;
    const float margin = shadow_map_margin(map);
    const float last_u = level.width - 1 - margin, last_v = level.height - 1 - margin;
    const float *taps = first_tap(map);
    ConeSets sets = {0};
    FOR_EACH_VECTOR (i, set) {
        Cones *c = &cones[i];
        const Floats3 at = matrix_apply(&to_texels, *receivers->positions[i]);
        const Floats per_z = perspective ? 1 / at.z : splat(1);
        const Floats u = at.x * per_z, v = at.y * per_z;
        const Floats2 inside = {lanes_clamp(u, margin, last_u), lanes_clamp(v, margin, last_v)};
        const Floats2 whole = {lanes_floor(inside.x), lanes_floor(inside.y)};
        const Ints texel = round_to_ints(whole.x) | round_to_ints(whole.y) << 16;
        const Mask wanted = receivers->wanted[i] & ints_equal((Ints)u, (Ints)inside.x) &
                            ints_equal((Ints)v, (Ints)inside.y);
        c->texel = texel;
        c->fraction = (Floats2){inside.x - whole.x, inside.y - whole.y};
        c->wanted = wanted;
        sets.spread |= vector_if_any(wanted, i);
        if (!HAS_WINDOWS)
            continue;
        const Ints corner = top_left_of(texel, receivers->wanted[i]), offsets = texel - corner;
        c->corner = index_of_places(corner, level.stride)[0];
        c->in_window = index_of_places(offsets, WINDOW_WIDTH);
        sets.compact |= (VectorSet)fit_in_window(offsets, wanted, TAPS_AT_ONCE) << i;
        __builtin_prefetch(map->cells + index_of_places(cell_places(corner), map->cell_columns)[0]);
        prefetch_rows(taps + c->corner + TAPS_AT_ONCE, level.stride,
                      2 * SHADOW_LEAST_RADIUS + WINDOW_ROWS - 1);
    }
    return (ConeSets){sets.spread & sets.compact, sets.spread & ~sets.compact};
}

LANES_INLINE void open_cones(const ShadowMap *map, int index, bool perspective,
                             const Receivers *receivers, VectorSet set, Cones *cones) {
    const Matrix to_light = map->to_light;
    const float per_texel = 1 / map->zoom, rounding = map->rounding;
    FOR_EACH_VECTOR (i, set) {
        Cones *c = &cones[i];
        Fragments *f = &receivers->fragments[i];
        const Floats3 at = matrix_apply(&to_light, *receivers->positions[i]);
        const Floats3 normal =
            matrix_apply_to_direction(&to_light, *(receivers->flat ? &f->normal : &f->face_normal));
        const Floats texel = perspective ? at.z * per_texel : splat(per_texel);
        const Floats steepness = perspective ? 1.05f * at.z / dot3(normal, at) : 1.05f / normal.z;
        const Floats2 slope = {
            lanes_clamp(lanes_abs(normal.x * steepness), SHADOW_LEAST_SLOPE, STEEPEST_SLOPE),
            lanes_clamp(lanes_abs(normal.y * steepness), SHADOW_LEAST_SLOPE, STEEPEST_SLOPE)};
        c->slope = (Floats2){texel * slope.x, texel * slope.y};
        c->distance = at.z - (SHADOW_SLOPE_BIAS * (c->slope.x + c->slope.y) +
                              (0x1p-19f * lanes_abs(at.z) + rounding));
        c->weight = weight_of_map(receivers->choices[i], index);
        c->visible = &f->shadows[receivers->lamp];
    }
}

// These settle what lies deep in a shadow, and lit slopes that are too steep for the eroded map.
// Returns the vectors that have lanes left.
LANES_INLINE VectorSet settle_by_cells(const ShadowMap *map, Cones *cones, VectorSet set) {
    const ShadowCell *cells = map->cells;
    const int columns = map->cell_columns;
    const float radius = map->radius;
    RowPlaces places[MAX_VECTORS];
    FOR_EACH_VECTOR (i, set) {
        place_rows(&places[i], index_of_places(cell_places(cones[i].texel), columns),
                   sizeof *cells);
    }
    VectorSet left = 0;
    FOR_EACH_VECTOR (i, set) {
        Cones *c = &cones[i];
        union {
            Ints words[4];
            struct {
                Floats least, slope_u, slope_v, most;
            };
        } cell;
        gather_rows(cells, &places[i], 1, cell.words);
        const Floats u = to_floats(c->texel & (SHADOW_CELL - 1)) + c->fraction.x;
        const Floats v = to_floats(c->texel >> 16 & (SHADOW_CELL - 1)) + c->fraction.y;
        // The plane comes nearest to the cone at its tip, or at its rim if the plane is steeper.
        const Floats least = cell.least + (cell.slope_u * u + cell.slope_v * v);
        const Floats steeper = positive(lanes_abs(cell.slope_u) - c->slope.x) +
                               positive(lanes_abs(cell.slope_v) - c->slope.y);
        const Mask shaded = c->wanted & less(least - steeper * radius, c->distance);
        const Mask dark = less(cell.most, c->distance - (c->slope.x + c->slope.y) * radius);
        darken(c, shaded & dark, splat(1));
        c->wanted = shaded & ~dark;
        left |= vector_if_any(c->wanted, i);
    }
    return left;
}

LANES_INLINE void shade(const Shadow *shadow, int index, bool perspective,
                        const Receivers *receivers, VectorSet set) {
    const ShadowMap *map = shadow->maps[index];
    Cones cones[MAX_VECTORS];
    const ConeSets sets = locate(map, perspective, receivers, set, cones);
    set = sets.compact | sets.spread;
    open_cones(map, index, perspective, receivers, set, cones);
    set = settle_by_cells(map, cones, set);
    if (set)
        LANES_NAME(filter_shadow_map)
        (shadow, index, cones, (ConeSets){sets.compact & set, sets.spread & set});
}

void LANES_NAME(shade_receivers)(const Shadow *shadow, int map, const Receivers *receivers,
                                 VectorSet set) {
    if (shadow->maps[map]->perspective)
        shade(shadow, map, true, receivers, set);
    else
        shade(shadow, map, false, receivers, set);
}
