// Percentage-closer filtering, with biases that follow from the geometry and so need no tuning:
//
// - A texel shadows a point only if it lies within a cone that opens from there toward the light.
//   The cone is never wider than the triangle's own plane allows, so no surface shadows itself, and
//   narrow enough that a lit wall does not darken the floor before it. It has no thickness at its
//   tip, so a shadow begins where its caster touches.
// - On a smooth mesh, the point is first lifted from its flat triangle onto the curved surface that
//   the normals describe. Otherwise the triangles' edges would show where the light grazes them.
#include "core/lighting/incident.h"
#include "core/simd/block.h"
#include "core/simd/lanes.h"
#include "core/simd/matrix.h"

// The cone's slope, in depth for each unit across the map.
enum { LEAST_SLOPE = 2, STEEPEST_SLOPE = 32 };

typedef struct {
    Floats3 position, face_normal;
} Receiver;

// A receiver in one map.
typedef struct {
    Floats u, v;             // texels from the map's top left
    Floats distance;         // from the light, less what rounding may have added
    Floats slope_u, slope_v; // of the cone, for each texel
    Floats radius;           // of the filter, in texels
} Footprint;

LANES_INLINE Footprint footprint_in(const ShadowMap *map, const Shadow *shadow, Receiver receiver) {
    Matrix to_light;
    memcpy(to_light.rows, map->to_light, sizeof to_light.rows);
    const bool perspective = shadow->layout != SHADOW_CASCADES;
    const Floats3 p = receiver.position, at = matrix_apply(&to_light, p);
    const Floats3 normal = matrix_apply_to_direction(&to_light, receiver.face_normal);
    const Floats zoom = perspective ? map->zoom / at.z : splat(map->zoom);
    const Floats texel = perspective ? at.z * (1 / map->zoom) : splat(1 / map->zoom);
    const Floats steepness =
        1.05f * lanes_abs(perspective ? at.z / dot3(normal, at) : 1 / normal.z);
    Footprint f = {
        .u = 0.5f * map->distances.levels->width + at.x * zoom,
        .v = 0.5f * map->distances.levels->height - at.y * zoom,
        .slope_u =
            texel * lanes_clamp(lanes_abs(normal.x) * steepness, LEAST_SLOPE, STEEPEST_SLOPE),
        .slope_v =
            texel * lanes_clamp(lanes_abs(normal.y) * steepness, LEAST_SLOPE, STEEPEST_SLOPE),
        .radius = lanes_clamp(shadow->half_softness * zoom, SHADOW_LEAST_RADIUS, map->radius)};
    const Floats magnitude = lanes_abs(p.x) + lanes_abs(p.y) + lanes_abs(p.z) + lanes_abs(at.z);
    f.distance = at.z - (0.1f * (f.slope_u + f.slope_v) + 0x1p-19f * magnitude);
    return f;
}

// One row or column of the filter.
typedef struct {
    Floats weight, bias;
} Tap;

// A bell that reaches 0 at the radius.
LANES_INLINE Tap tap_at(Ints texel, Floats centre, Floats inverse_radius, Floats slope) {
    const Floats offset = lanes_abs(to_floats(texel) + 0.5f - centre), t = offset * inverse_radius;
    const Floats bell = positive(1 - t * t);
    return (Tap){bell * bell, offset * slope};
}

// The part of the filter that is lit. All of it must lie within the map.
LANES_INLINE Floats filter_with(const ShadowMap *map, const Footprint *f, int radius) {
    const TextureLevel *level = map->distances.levels;
    const Ints left = round_to_ints(lanes_floor(f->u + 0.5f)) - radius;
    const Ints top = round_to_ints(lanes_floor(f->v + 0.5f)) - radius;
    const Floats inverse_radius = 1 / f->radius;
    RowPlaces places;
    place_rows(&places, top * level->stride + left, sizeof(float));
    Tap columns[2 * SHADOW_MAX_RADIUS];
    Floats across = {0}, down = {0}, blocked = {0};
    UNROLLED for (int x = 0; x < 2 * radius; x++) {
        columns[x] = tap_at(left + x, f->u, inverse_radius, f->slope_u);
        across += columns[x].weight;
    }
    for (int y = 0; y < 2 * radius; y++) {
        const Tap row = tap_at(top + y, f->v, inverse_radius, f->slope_v);
        const Floats limit = f->distance - row.bias;
        Ints distances[2 * SHADOW_MAX_RADIUS];
        gather_rows(level->floats + y * level->stride, &places, radius / 2, distances);
        Floats sum = {0};
        UNROLLED for (int x = 0; x < 2 * radius; x++) {
            sum += lanes_select(less((Floats)distances[x] + columns[x].bias, limit),
                                columns[x].weight, splat(0));
        }
        blocked += row.weight * sum;
        down += row.weight;
    }
    return 1 - blocked / (across * down);
}

static Floats filter(const ShadowMap *map, const Footprint *f) {
    switch (map->radius) {
    case SHADOW_LEAST_RADIUS:
        return filter_with(map, f, SHADOW_LEAST_RADIUS);
    case SHADOW_MAX_RADIUS:
        return filter_with(map, f, SHADOW_MAX_RADIUS);
    default:
        return filter_with(map, f, (SHADOW_LEAST_RADIUS + SHADOW_MAX_RADIUS) / 2);
    }
}

// Most fragments are settled by their cell, far from any shadow's edge. Nothing casts beyond a map.
LANES_INLINE Floats visibility_in(const ShadowMap *map, const Shadow *shadow, Receiver receiver,
                                  Mask wanted) {
    const TextureLevel *level = map->distances.levels;
    Footprint f = footprint_in(map, shadow, receiver);
    const float margin = map->radius + 1;
    const Floats u = lanes_clamp(f.u, margin, level->width - margin);
    const Floats v = lanes_clamp(f.v, margin, level->height - margin);
    wanted &= at_most(lanes_abs(u - f.u) + lanes_abs(v - f.v), splat(0));
    if (!any(wanted))
        return splat(1);
    f.u = u;
    f.v = v;

    const Ints cell =
        round_to_ints(lanes_floor(v * (1.0f / SHADOW_CELL)) * (float)map->cell_columns +
                      lanes_floor(u * (1.0f / SHADOW_CELL)));
    Ints range[4];
    RowPlaces places;
    place_rows(&places, cell, sizeof *map->cells);
    gather_rows(map->cells, &places, 1, range);
    const Mask shaded = wanted & less((Floats)range[0], f.distance);
    const Mask dark = less((Floats)range[1], f.distance - (f.slope_u + f.slope_v) * f.radius);
    const Floats partly = any(shaded & ~dark) ? positive(filter(map, &f)) : splat(0);
    return lanes_select(shaded, lanes_select(dark, splat(0), partly), splat(1));
}

// ---- Which map

// Between two cascades where it has a fraction.
LANES_INLINE Floats cascade_of(const Shadow *shadow, Floats eye_depth) {
    const Floats footprint =
        lanes_clamp(eye_depth * shadow->footprint_slope + shadow->footprint_base, 0.5f, 0x1p30f);
    const Floats fill = (Floats)(((Ints)footprint & 0x7fffff) | 0x3f000000); // from 0.5 to 1
    const Floats fade =
        positive((fill - (float)CASCADE_FADE_START) * (float)(1 / (1 - CASCADE_FADE_START)));
    return lanes_min(to_floats(((Ints)footprint >> 23) - 126) + fade, splat(shadow->count - 1));
}

LANES_INLINE Floats cube_face_of(const Lamp *lamp, Floats3 p) {
    const Floats3 d = {p.x - lamp->position[0], p.y - lamp->position[1], p.z - lamp->position[2]};
    const Floats x = lanes_abs(d.x), y = lanes_abs(d.y), z = lanes_abs(d.z);
    const Mask along_x = at_most(y, x) & at_most(z, x), along_y = at_most(z, y);
    const Floats along = lanes_select(along_x, d.x, lanes_select(along_y, d.y, d.z));
    return lanes_select(along_x, splat(0), lanes_select(along_y, splat(2), splat(4))) +
           lanes_select(less(along, splat(0)), splat(1), splat(0));
}

LANES_INLINE Floats visibility_of(const Lamp *lamp, const Fragments *f, Receiver receiver) {
    const Shadow *shadow = lamp->shadow;
    const Incident light = lamp->type == LIGHT_DIRECTIONAL
                               ? (Incident){splat3(lamp->toward), splat(1)}
                               : incident_from_point(lamp, f->position);
    // On a smooth mesh, samples may face the light although their pixel's centre is turned a little
    // away.
    const Mask reached =
        less(splat(0), light.strength) &
        less(lanes_select(less(splat(-INFINITY), f->plane_offset), splat(-0.3f), splat(0)),
             dot3(f->normal, light.toward));
    // Whole quads, in case the effect takes derivatives of the result.
    Mask pending =
        reached & is_negative(quad_min(select_ints(f->covered, splat_int(-1), splat_int(0))));
    if (!any(pending))
        return splat(0);
    const Floats which = shadow->layout == SHADOW_CASCADES ? cascade_of(shadow, f->eye_depth)
                         : shadow->layout == SHADOW_CUBE   ? cube_face_of(lamp, receiver.position)
                                                           : splat(0);
    Floats visible = lanes_select(pending, splat(1), splat(0));
    // A lane meets its one or two maps in rising order, whatever the other lanes need.
    int i = (int)which[first_lane(pending)];
    while (any(pending & less(which, splat(i))))
        i--;
    for (; any(pending); i++) {
        const Floats weight = 1 - lanes_abs(which - (float)i);
        const Mask wanted = pending & less(splat(0), weight);
        if (shadow->maps[i] && any(wanted))
            put(&visible, wanted,
                visible - weight * (1 - visibility_in(shadow->maps[i], shadow, receiver, wanted)));
        pending &= less(splat(i), which);
    }
    return positive(visible);
}

void LANES_NAME(find_shadows)(const void *uniforms, Fragments *fragments, int count) {
    const Lighting *lighting = uniforms;
    for (int i = 0; i < lighting->count; i++) {
        for (Fragments *f = fragments; lighting->lamps[i].shadow && f < fragments + count; f++) {
            // The mean of the heights of the vertices' tangent planes above the point.
            const Floats lift = positive(f->plane_offset - dot3(f->position, f->normal));
            const Receiver receiver = {add3(f->position, scale3(f->normal, lift)), f->face_normal};
            f->shadows[i] = visibility_of(&lighting->lamps[i], f, receiver);
        }
    }
}

void LANES_NAME(describe_flat_face)(const void *uniforms, Fragments *fragments, int count) {
    (void)uniforms;
    for (Fragments *f = fragments; f < fragments + count; f++) {
        f->face_normal = f->normal;
        f->plane_offset = splat(-INFINITY);
    }
}

void LANES_NAME(find_plane_offsets)(const void *uniforms, Fragments *fragments, int count) {
    (void)uniforms;
    for (Fragments *f = fragments; f < fragments + count; f++)
        f->plane_offset = dot3(f->position, normalize3(f->normal));
}
