// Finds how much of each lamp's light reaches fragments: which of its maps they lie in, and where.
#include "core/lighting/incident.h"
#include "core/lighting/shadow_filter.h"
#include "core/simd/block.h"
#include "core/simd/lanes.h"

// Between two cascades where it has a fraction.
LANES_INLINE Floats cascade_of(const Shadow *shadow, const Fragments *f) {
    const Floats stretch =
        lanes_clamp(0.4f / lanes_abs(dot3(f->normal, f->view)), 1, MAX_FOOTPRINT_STRETCH);
    const Floats footprint = lanes_clamp(
        (f->eye_depth * shadow->footprint_slope + shadow->footprint_base) * stretch, 0.5f, 0x1p30f);
    const Floats fill = (Floats)(((Ints)footprint & 0x7fffff) | 0x3f000000); // from 0.5 to 1
    const Floats fade =
        positive((fill - (float)CASCADE_FADE_START) * (float)(1 / (1 - CASCADE_FADE_START)));
    return lanes_min(to_floats(((Ints)footprint >> 23) - 126) + fade, splat(shadow->count - 1));
}

LANES_INLINE Floats cube_face_of(const Lamp *lamp, Floats3 position) {
    const Floats3 d = sub3(position, splat3(lamp->position));
    const Floats x = lanes_abs(d.x), y = lanes_abs(d.y), z = lanes_abs(d.z);
    const Mask along_x = at_most(y, x) & at_most(z, x), along_y = at_most(z, y);
    const Floats along = lanes_select(along_x, d.x, lanes_select(along_y, d.y, d.z));
    return lanes_select(along_x, splat(0), lanes_select(along_y, splat(2), splat(4))) +
           lanes_keep(less(along, splat(0)), splat(1));
}

// Whole quads, in case the effect takes derivatives of the result. On a smooth mesh, samples may
// face the light although their pixel's centre is turned a little away.
LANES_INLINE Mask is_reached(const Lamp *lamp, const Fragments *f, bool flat) {
    const Incident light = lamp->type == LIGHT_DIRECTIONAL
                               ? (Incident){splat3(lamp->toward), splat(1)}
                               : incident_from_point(lamp, f->position);
    return less(splat(0), light.strength) &
           less(splat(flat ? 0 : -0.3f), dot3(f->normal, light.toward)) &
           is_negative(quad_min(select_ints(f->covered, splat_int(-1), splat_int(0))));
}

// A point of a smooth mesh is lifted from its flat triangle onto the curved surface that the
// normals describe, by the mean height of the vertices' tangent planes. Otherwise the triangles'
// edges would show where the light grazes them.
LANES_INLINE Floats3 lifted(const Fragments *f) {
    return add3(f->position,
                scale3(f->normal, positive(f->plane_offset - dot3(f->position, f->normal))));
}

LANES_INLINE void find_for_lamp(const Lamp *lamp, int index, Fragments *fragments, int count,
                                bool flat) {
    const Shadow shadow = *lamp->shadow;
    Receiver receivers[MAX_VECTORS];
    Floats maps[MAX_VECTORS], lowest = splat(MAX_SHADOW_MAPS); // which each lane takes, or else -1
    VectorSet pending = 0;
    for (int i = 0; i < count; i++) {
        const Mask reached = is_reached(lamp, &fragments[i], flat);
        receivers[i].visible = lanes_keep(reached, splat(1));
        pending |= vector_if_any(reached, i);
    }
    FOR_EACH_VECTOR (i, pending) {
        const Fragments *f = &fragments[i];
        const Mask reached = less(splat(0), receivers[i].visible);
        receivers[i].position = flat ? f->position : lifted(f);
        receivers[i].face_normal = flat ? f->normal : f->face_normal;
        const Floats map = shadow.layout == SHADOW_CASCADES ? cascade_of(&shadow, f)
                           : shadow.layout == SHADOW_CUBE
                               ? cube_face_of(lamp, receivers[i].position)
                               : splat(0);
        maps[i] = lanes_select(reached, map, splat(-1));
        lowest = lanes_select(reached, lanes_min(map, lowest), lowest);
    }
    // A lane meets its one or two maps in rising order, whatever the other lanes need.
    int map = pending ? (int)lowest[first_lane(less(lowest, splat(MAX_SHADOW_MAPS)))] : 0;
    while (any(less(lowest, splat(map))))
        map--;
    for (; pending; map++) {
        VectorSet here = 0, beyond = 0;
        FOR_EACH_VECTOR (i, pending) {
            receivers[i].weight = 1 - lanes_abs(maps[i] - (float)map);
            here |= vector_if_any(less(splat(0), receivers[i].weight), i);
            beyond |= vector_if_any(less(splat(map), maps[i]), i);
        }
        if (here && shadow.maps[map])
            LANES_NAME(filter_shadow_map)(&shadow, shadow.maps[map], receivers, here);
        pending = beyond;
    }
    // What is left after rounding, in a shadow that is whole, is no light.
    for (int i = 0; i < count; i++)
        fragments[i].shadows[index] =
            lanes_keep(less(splat(1e-6f), receivers[i].visible), receivers[i].visible);
}

LANES_INLINE void find_for_all(const Lighting *lighting, Fragments *fragments, int count,
                               bool flat) {
    for (int i = 0; i < lighting->count; i++)
        if (lighting->lamps[i].shadow)
            find_for_lamp(&lighting->lamps[i], i, fragments, count, flat);
}

void LANES_NAME(find_shadows)(const void *uniforms, Fragments *fragments, int count) {
    find_for_all(uniforms, fragments, count, false);
}

void LANES_NAME(find_shadows_on_flat_faces)(const void *uniforms, Fragments *fragments, int count) {
    find_for_all(uniforms, fragments, count, true);
}

void LANES_NAME(find_plane_offsets)(const void *uniforms, Fragments *fragments, int count) {
    (void)uniforms;
    for (Fragments *f = fragments; f < fragments + count; f++)
        f->plane_offset = dot3(f->position, normalize3(f->normal));
}
