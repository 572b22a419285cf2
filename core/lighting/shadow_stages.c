// Finds how much of each lamp's light reaches fragments: which of its maps they lie in, and where.
#include "core/lighting/incident.h"
#include "core/lighting/shadow_filter.h"
#include "core/simd/block.h"
#include "core/simd/lanes.h"

// What chooses a sun's cascades, for one pass.
typedef struct {
    Floats3 eye;
    Floats slope, base; // of the footprint, as in Shadow
    Floats slant_scale;
    Floats last;
} CascadeChoice;

LANES_INLINE CascadeChoice cascade_choice(const Shadow *shadow, const Eye *eye) {
    const float footprint_there = eye->depth * shadow->footprint_slope + shadow->footprint_base;
    return (CascadeChoice){splat3(eye->position), splat(shadow->footprint_slope),
                           splat(shadow->footprint_base),
                           splat(0.4f * eye->depth / footprint_there), splat(shadow->count - 1)};
}

// Between two cascades where it has a fraction.
LANES_INLINE Floats cascade_of(const CascadeChoice *choice, const Fragments *f) {
    const Floats square_on = f->eye_depth * choice->slope + choice->base;
    const Floats facing = lanes_abs(dot3(f->normal, sub3(f->position, choice->eye)));
    const Floats stretch =
        lanes_clamp(square_on * choice->slant_scale / facing, 1, MAX_FOOTPRINT_STRETCH);
    // A float's bits rise by 2^23 at each doubling, and evenly in between.
    const Ints bits = (Ints)lanes_max(square_on * stretch, splat(0.5f)) - (Ints)splat(0.5f);
    const Floats doublings = to_floats(bits) * 0x1p-23f, whole = lanes_floor(doublings);
    const float fade_length = 2 * (1 - CASCADE_FADE_START);
    const Floats fade = positive((doublings - whole - (1 - fade_length)) * (1 / fade_length));
    return lanes_min(whole + fade, choice->last);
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
LANES_INLINE Mask is_reached(const Lamp *lamp, bool is_sun, const Fragments *f, bool flat) {
    const Incident light = is_sun ? (Incident){splat3(lamp->toward), splat(1)}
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

// The maps that some lanes take.
typedef struct {
    Floats lowest, highest;
} MapRange;

LANES_INLINE void take_map(Receiver *receiver, Mask reached, Floats map, MapRange *range) {
    receiver->map = lanes_select(reached, map, splat(-1));
    range->lowest = lanes_select(reached, lanes_min(map, range->lowest), range->lowest);
    range->highest = lanes_max(receiver->map, range->highest);
}

// A lane meets its one or two maps in rising order, whatever the other lanes need.
LANES_INLINE void look_up_maps(const Shadow *shadow, MapRange range, Receiver *receivers,
                               VectorSet set) {
    const int first = block_min(round_to_ints(lanes_floor(range.lowest)))[0];
    const int last = -block_min(round_to_ints(lanes_floor(-range.highest)))[0];
    for (int map = first; map <= last; map++) {
        VectorSet here = first == last ? set : 0;
        FOR_EACH_VECTOR (i, set & ~here) {
            here |= vector_if_any(takes_map(&receivers[i], map), i);
        }
        if (here && shadow->maps[map])
            LANES_NAME(look_up_shadow_map)(shadow, map, receivers, here);
    }
}

LANES_INLINE void find_for_lamp(const Lighting *lighting, int index, bool is_sun,
                                Fragments *fragments, int count, bool flat) {
    const Lamp lamp = lighting->lamps[index];
    const CascadeChoice choice =
        is_sun ? cascade_choice(lamp.shadow, &lighting->eye) : (CascadeChoice){0};
    const bool is_cube = lamp.shadow->layout == SHADOW_CUBE;
    Receiver receivers[MAX_VECTORS];
    Floats3 on_surface[MAX_VECTORS];
    MapRange range = {splat(MAX_SHADOW_MAPS), splat(0)};
    VectorSet set = 0;
    for (int i = 0; i < count; i++) {
        Fragments *f = &fragments[i];
        Receiver *receiver = &receivers[i];
        const Mask reached = is_reached(&lamp, is_sun, f, flat);
        if (!flat)
            on_surface[i] = lifted(f);
        const Floats3 *position = flat ? &f->position : &on_surface[i];
        const Floats map = is_sun    ? cascade_of(&choice, f)
                           : is_cube ? cube_face_of(&lamp, *position)
                                     : splat(0);
        take_map(receiver, reached, map, &range);
        receiver->position = position;
        receiver->face_normal = flat ? &f->normal : &f->face_normal;
        receiver->visible = &f->shadows[index];
        f->shadows[index] = lanes_keep(reached, splat(1));
        set |= vector_if_any(reached, i);
    }
    look_up_maps(lamp.shadow, range, receivers, set);
}

LANES_INLINE void find_for_all(const Lighting *lighting, Fragments *fragments, int count,
                               bool flat) {
    for (int i = 0; i < lighting->count; i++) {
        const Lamp *lamp = &lighting->lamps[i];
        if (lamp->shadow && lamp->type == LIGHT_DIRECTIONAL)
            find_for_lamp(lighting, i, true, fragments, count, flat);
        else if (lamp->shadow)
            find_for_lamp(lighting, i, false, fragments, count, flat);
    }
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
