// Finds how much of each lamp's light reaches fragments: which of its maps they lie in, and where.
#include "core/lighting/incident.h"
#include "core/lighting/shadow_receivers.h"
#include "core/simd/block.h"
#include "core/simd/lanes.h"

// What chooses a light's cascades, for one pass.
typedef struct {
    Floats3 eye;
    Floats slope, base; // of the footprint, as in Shadow
    Floats slant_scale;
    Ints last;
} CascadeChoice;

LANES_INLINE CascadeChoice cascade_choice(const Shadow *shadow, const Eye *eye) {
    const float footprint_there = eye->depth * shadow->footprint_slope + shadow->footprint_base;
    return (CascadeChoice){
        splat3(eye->position), splat(shadow->footprint_slope), splat(shadow->footprint_base),
        splat(0.4f * eye->depth / footprint_there), splat_int((shadow->cascades - 1) * MAP_STEP)};
}

LANES_INLINE Floats footprint_of(const CascadeChoice *choice, const Fragments *f) {
    const Floats square_on = f->eye_depth * choice->slope + choice->base;
    const Floats facing = lanes_abs(dot3(f->normal, sub3(f->position, choice->eye)));
    const Floats stretch =
        lanes_clamp(square_on * choice->slant_scale / facing, 1, MAX_FOOTPRINT_STRETCH);
    return square_on * stretch;
}

// A float's bits rise by MAP_STEP at each doubling, and evenly in between.
LANES_INLINE Ints cascade_for(const CascadeChoice *choice, Floats footprint) {
    return ints_min((Ints)lanes_max(footprint, splat(0.5f)) - (Ints)splat(0.5f), choice->last);
}

// Where a point lies for a lamp.
typedef struct {
    Ints face;
    Floats distance; // along that face's axis
} LampPlace;

LANES_INLINE LampPlace place_for_lamp(const Lamp *lamp, Floats3 position) {
    const Floats3 d = sub3(position, splat3(lamp->position));
    if (lamp->shadow->layout == SHADOW_CONE)
        return (LampPlace){splat_int(0), lanes_abs(dot_uniform(d, lamp->toward))};
    const Floats x = lanes_abs(d.x), y = lanes_abs(d.y), z = lanes_abs(d.z);
    const Mask along_x = at_most(y, x) & at_most(z, x), along_y = at_most(z, y);
    const Floats along = lanes_select(along_x, d.x, lanes_select(along_y, d.y, d.z));
    const Floats face = lanes_select(along_x, splat(0), lanes_select(along_y, splat(2), splat(4))) +
                        lanes_keep(less(along, splat(0)), splat(1));
    return (LampPlace){round_to_ints(face), lanes_abs(along)};
}

LANES_INLINE Ints map_of_lamp(const Lamp *lamp, const CascadeChoice *choice, Floats footprint,
                              Floats3 position) {
    const LampPlace place = place_for_lamp(lamp, position);
    const Floats texels =
        lanes_max(footprint, splat(lamp->shadow->least_footprint)) / place.distance;
    return place.face * (choice->last + MAP_STEP) + cascade_for(choice, texels);
}

// On a smooth mesh, samples may face the light although their pixel's centre is turned a little
// away.
LANES_INLINE Mask is_reached(const Lamp *lamp, bool is_sun, const Fragments *f, bool flat) {
    const Incident light = is_sun ? (Incident){splat3(lamp->toward), splat(1)}
                                  : incident_from_point(lamp, f->position);
    return less(splat(0), light.strength) &
           less(splat(flat ? 0 : -0.3f), dot3(f->normal, light.toward)) & f->needed;
}

// A point of a smooth mesh is lifted from its flat triangle onto the curved surface that the
// normals describe, by the mean height of the vertices' tangent planes. Otherwise the triangles'
// edges would show where the light grazes them.
LANES_INLINE Floats3 lifted(const Fragments *f, Floats max_height) {
    const Floats height = positive(f->plane_offset - dot3(f->position, f->normal));
    return add3(f->position, scale3(f->normal, lanes_min(height, max_height)));
}

// Of the lanes' choices other than NO_MAP.
typedef struct {
    Ints lowest, highest;
} ChoiceRange;

// A lane meets its one or two maps in rising order, whatever the other lanes need.
static void look_up_maps(const Shadow *shadow, ChoiceRange range, Receivers *receivers, int count) {
    const int first = block_min(range.lowest)[0] / MAP_STEP;
    const int end = (MAP_STEP + MAP_FADE - block_min(-range.highest)[0]) / MAP_STEP;
    for (int map = first; map < end; map++) {
        if (!shadow->maps[map])
            continue;
        VectorSet set = 0;
        for (int i = count - 1; i >= 0; i--) {
            const Mask wanted = takes_map(receivers->choices[i], map);
            receivers->wanted[i] = wanted;
            set = set << 1 | any(wanted);
        }
        if (set)
            set = LANES_NAME(settle_lit_receivers)(shadow->maps[map], receivers, set);
        if (set)
            LANES_NAME(shade_receivers)(shadow, map, receivers, set);
    }
}

LANES_INLINE void find_for_lamp(const Lighting *lighting, int index, bool is_sun,
                                Fragments *fragments, int count, bool flat) {
    const Lamp lamp = lighting->lamps[index];
    const CascadeChoice cascades = cascade_choice(lamp.shadow, &lighting->eye);
    const float max_lift = MAX_LIFT * lamp.shadow->first_texel;
    Receivers receivers;
    receivers.shadow = lamp.shadow;
    receivers.fragments = fragments;
    receivers.lamp = index;
    receivers.flat = flat;
    Floats3 on_surface[MAX_VECTORS];
    ChoiceRange range = {splat_int(MAX_SHADOW_MAPS * MAP_STEP), splat_int(NO_MAP)};
    for (int i = 0; i < count; i++) {
        Fragments *f = &fragments[i];
        const Mask reached = is_reached(&lamp, is_sun, f, flat);
        const Floats footprint = footprint_of(&cascades, f);
        if (!flat)
            on_surface[i] = lifted(f, footprint * max_lift);
        const Floats3 *position = flat ? &f->position : &on_surface[i];
        const Ints choice = is_sun ? cascade_for(&cascades, footprint)
                                   : map_of_lamp(&lamp, &cascades, footprint, *position);
        receivers.choices[i] = select_ints(reached, choice, splat_int(NO_MAP));
        receivers.positions[i] = position;
        range.lowest = (Ints)uints_min((Uints)receivers.choices[i], (Uints)range.lowest);
        range.highest = ints_max(receivers.choices[i], range.highest);
        f->shadows[index] = lanes_keep(reached, splat(1));
    }
    look_up_maps(lamp.shadow, range, &receivers, count);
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
