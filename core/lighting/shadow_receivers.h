// A batch of fragments, as a lamp's shadow maps are looked up for it in turn. Most lie far from any
// shadow, and the eroded map settles them; only the others go on to the filter.
#pragma once

#include "core/lighting/shadow.h"
#include "core/pipeline/fragments.h"

// A lane's choice of map is the map's index times MAP_STEP, and for a cascade a fraction besides.
// Over the last MAP_FADE of a step, it fades into the next map.
enum { MAP_STEP = 1 << 23, MAP_FADE = MAP_STEP / CASCADE_FADE_PARTS, NO_MAP = -MAP_STEP };

// Places in a map are in fixed point, so that weights for interpolating fit in 16 bits.
enum { SUBTEXEL_BITS = 7, SUBTEXELS = 1 << SUBTEXEL_BITS };

typedef struct {
    Ints choices[MAX_VECTORS];
    const Floats3 *positions[MAX_VECTORS];

    // ---- In the map in hand
    Mask wanted[MAX_VECTORS];            // the lanes that are not settled yet
    Ints u[MAX_VECTORS], v[MAX_VECTORS]; // subtexels; what lies beyond the margin is moved onto it

    const Shadow *shadow;
    Fragments *fragments; // whose `shadows` have the result so far
    int lamp;
    bool flat; // `normal` stands for `face_normal`
} Receivers;

// Of a map's margin, in which the filter would leave it. Nothing that is seen casts there.
typedef struct {
    int first, last_u, last_v;
} SubtexelBounds;

LANES_INLINE SubtexelBounds subtexel_bounds(const ShadowMap *map) {
    const TextureLevel *level = map->distances.levels;
    const int margin = map->radius + TAPS_AT_ONCE;
    return (SubtexelBounds){margin * SUBTEXELS, (level->width - 1 - margin) * SUBTEXELS,
                            (level->height - 1 - margin) * SUBTEXELS};
}

LANES_INLINE Mask takes_map(Ints choices, int map) {
    return uints_less((Uints)(choices - (map * MAP_STEP - MAP_FADE)),
                      (Uints)splat_int(MAP_STEP + MAP_FADE));
}

// In the lanes that take it.
LANES_INLINE Floats weight_of_map(Ints choices, int map) {
    const Ints rising = choices - (map * MAP_STEP - MAP_FADE);
    const Ints falling = (map + 1) * MAP_STEP - choices;
    return to_floats(ints_min(ints_min(rising, falling), splat_int(MAP_FADE))) * (1.0f / MAP_FADE);
}

// Finds `u` and `v`. Returns the vectors of the set that still have wanted lanes.
VectorSet LANES_NAME(settle_lit_receivers)(const ShadowMap *map, Receivers *receivers,
                                           VectorSet set);

// Takes from `shadows` the weighted part that one map blocks in the wanted lanes.
void LANES_NAME(shade_receivers)(const Shadow *shadow, int index, const Receivers *receivers,
                                 VectorSet set);
