// Opens the cones of the receivers that may be shadowed, for the filter.
#include "core/lighting/shadow_filter.h"
#include "core/lighting/shadow_receivers.h"
#include "core/simd/lanes.h"
#include "core/simd/matrix.h"

// Of the cone, as SHADOW_LEAST_SLOPE.
enum { STEEPEST_FLAT_SLOPE = 1024, STEEPEST_CURVED_SLOPE = 32 };

LANES_INLINE Mask lies_between(Ints values, int low, int high) {
    return ints_less(splat_int(low), values) & ints_less(values, splat_int(high));
}

LANES_INLINE Floats fraction_of(Ints subtexels) {
    return to_floats(subtexels & (SUBTEXELS - 1)) * (1.0f / SUBTEXELS);
}

// Returns whether one window serves the wanted lanes.
LANES_INLINE bool place_window(const ShadowMap *map, Mask wanted, Cones *c) {
    const int stride = map->distances.levels->stride;
    const Ints corner = top_left_of(c->texel, wanted), offsets = c->texel - corner;
    c->corner = index_of_places(corner, stride)[0];
    c->in_window = index_of_places(offsets, WINDOW_WIDTH);
    prefetch_rows(first_tap(map) + c->corner + TAPS_AT_ONCE, stride,
                  2 * SHADOW_LEAST_RADIUS + WINDOW_ROWS - 1);
    return fit_in_window(offsets, wanted, TAPS_AT_ONCE);
}

LANES_INLINE ConeSets locate(const ShadowMap *restrict map, int index, const Receivers *receivers,
                             VectorSet set, Cones *cones) {
    const SubtexelBounds bounds = subtexel_bounds(map);
    VectorSet inside_map = 0, compact = 0;
    FOR_EACH_VECTOR (i, set) {
        Cones *c = &cones[i];
        const Ints u = receivers->u[i], v = receivers->v[i];
        const Mask wanted = receivers->wanted[i] & lies_between(u, bounds.first, bounds.last_u) &
                            lies_between(v, bounds.first, bounds.last_v);
        c->texel = join_halves(u >> SUBTEXEL_BITS, v << (16 - SUBTEXEL_BITS));
        c->fraction = (Floats2){fraction_of(u), fraction_of(v)};
        c->weight = lanes_keep(wanted, weight_of_map(receivers->choices[i], index));
        inside_map |= vector_if_any(wanted, i);
        compact |= (VectorSet)(HAS_WINDOWS && place_window(map, receivers->wanted[i], c)) << i;
    }
    return (ConeSets){inside_map & compact, inside_map & ~compact};
}

// A steep cone misses nearby casters. That is unseen where the light grazes a flat face, but a
// curved surface may be well lit on a triangle that is edge-on to the light.
LANES_INLINE Floats steepest_slope(const Fragments *f) {
    const Floats3 bend = cross3(f->normal, f->face_normal);
    const Mask is_flat = less(dot3(bend, bend), 1e-6f * dot3(f->face_normal, f->face_normal));
    return lanes_select(is_flat, splat(STEEPEST_FLAT_SLOPE), splat(STEEPEST_CURVED_SLOPE));
}

LANES_INLINE Floats cone_slope(Floats plane_slope, Floats steepest) {
    return lanes_min(lanes_max(lanes_abs(plane_slope), splat(SHADOW_LEAST_SLOPE)), steepest);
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
        const Floats steepest = receivers->flat ? splat(STEEPEST_FLAT_SLOPE) : steepest_slope(f);
        c->slope = (Floats2){texel * cone_slope(normal.x * steepness, steepest),
                             texel * cone_slope(normal.y * steepness, steepest)};
        c->distance = at.z - (SHADOW_SLOPE_BIAS * (c->slope.x + c->slope.y) +
                              (0x1p-19f * lanes_abs(at.z) + rounding));
        c->visible = &f->shadows[receivers->lamp];
    }
}

void LANES_NAME(shade_receivers)(const Shadow *shadow, int index, const Receivers *receivers,
                                 VectorSet set) {
    const ShadowMap *map = shadow->maps[index];
    Cones cones[MAX_VECTORS];
    const ConeSets sets = locate(map, index, receivers, set, cones);
    if (map->perspective)
        open_cones(map, true, receivers, set, cones);
    else
        open_cones(map, false, receivers, set, cones);
    LANES_NAME(filter_shadow_map)(map, shadow->half_softness, cones, sets);
}
