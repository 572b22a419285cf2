// Opens the cones of the receivers that may be shadowed, for the filter.
#include "core/lighting/shadow_filter.h"
#include "core/lighting/shadow_receivers.h"
#include "core/simd/lanes.h"
#include "core/simd/matrix.h"

enum { STEEPEST_SLOPE = 32 }; // of the cone, as SHADOW_LEAST_SLOPE

LANES_INLINE ConeSets locate(const ShadowMap *map, int index, bool perspective,
                             const Receivers *receivers, VectorSet set, Cones *cones) {
    const Matrix to_texels = map->to_texels;
    const TextureLevel level = *map->distances.levels;
    const float margin = shadow_map_margin(map);
    const float last_u = level.width - 1 - margin, last_v = level.height - 1 - margin;
    const float *taps = first_tap(map);
    VectorSet inside_map = 0, compact = 0;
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
        c->weight = lanes_keep(wanted, weight_of_map(receivers->choices[i], index));
        inside_map |= vector_if_any(wanted, i);
        if (!HAS_WINDOWS)
            continue;
        const Ints corner = top_left_of(texel, receivers->wanted[i]), offsets = texel - corner;
        c->corner = index_of_places(corner, level.stride)[0];
        c->in_window = index_of_places(offsets, WINDOW_WIDTH);
        compact |= (VectorSet)fit_in_window(offsets, wanted, TAPS_AT_ONCE) << i;
        prefetch_rows(taps + c->corner + TAPS_AT_ONCE, level.stride,
                      2 * SHADOW_LEAST_RADIUS + WINDOW_ROWS - 1);
    }
    return (ConeSets){inside_map & compact, inside_map & ~compact};
}

LANES_INLINE void open_cones(const ShadowMap *map, bool perspective, const Receivers *receivers,
                             VectorSet set, Cones *cones) {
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
        c->visible = &f->shadows[receivers->lamp];
    }
}

LANES_INLINE ConeSets prepare(const ShadowMap *map, int index, bool perspective,
                              const Receivers *receivers, VectorSet set, Cones *cones) {
    const ConeSets sets = locate(map, index, perspective, receivers, set, cones);
    open_cones(map, perspective, receivers, set, cones);
    return sets;
}

void LANES_NAME(shade_receivers)(const Shadow *shadow, int index, const Receivers *receivers,
                                 VectorSet set) {
    const ShadowMap *map = shadow->maps[index];
    Cones cones[MAX_VECTORS];
    const ConeSets sets = map->perspective ? prepare(map, index, true, receivers, set, cones)
                                           : prepare(map, index, false, receivers, set, cones);
    LANES_NAME(filter_shadow_map)(map, shadow->half_softness, cones, sets);
}
