// Percentage-closer filtering of one shadow map.
//
// A texel shadows a point only if it lies within a cone that opens from there toward the light. The
// cone is never wider than the triangle's own plane allows, so no surface shadows itself, and
// narrow enough that a lit wall does not darken the floor before it. It has no thickness at its
// tip, so a shadow begins where its caster touches. All of that follows from the geometry, and
// needs no tuning.
#pragma once

#include "core/lighting/shadow.h"
#include "core/simd/batch.h"
#include "core/simd/lanes_math.h"
#include "core/simd/window.h"

// The taps along a row that one window, or one Row, gives each lane. What is looked up lies this
// much further from the map's edge than the filter reaches.
enum { TAPS_AT_ONCE = 4 };

// A vector of fragments, as a lamp's maps are looked up for it in turn.
typedef struct {
    Floats map; // which each lane takes, or -1; between two where it has a fraction

    // ---- In the map in hand
    Ints texel;       // the place (window.h) of the one whose centre is above and to the left
    Floats2 fraction; // texels from that centre
    Floats distance;  // from the light, less what rounding may have added
    Floats2 slope;    // of the cone, for each texel
    Ints in_window;   // the texel's index in a window at `corner`
    Mask wanted;      // the lanes that are not settled yet
    int32_t corner;   // a texel's index in the map

    const Floats3 *position, *face_normal;
    Floats *visible; // the result so far
} Receiver;

// The receivers that have wanted lanes. Most are only a few texels across.
typedef struct {
    VectorSet compact; // one window serves all those lanes
    VectorSet spread;
} ReceiverSets;

LANES_INLINE Mask takes_map(const Receiver *receiver, int map) {
    return less(splat(map - 1), receiver->map) & less(receiver->map, splat(map + 1));
}

LANES_INLINE Floats weight_of_map(const Receiver *receiver, int map) {
    return 1 - lanes_abs(receiver->map - (float)map);
}

// What is left after rounding, in a shadow that is whole, is no light.
LANES_INLINE void darken(const Receiver *receiver, Mask lanes, Floats amount) {
    const Floats left = *receiver->visible - lanes_keep(lanes, amount);
    *receiver->visible = lanes_keep(less(splat(1e-6f), left), left);
}

// The filter's first tap for a texel with the index 0.
LANES_INLINE const float *first_tap(const ShadowMap *map) {
    const TextureLevel *level = map->distances.levels;
    return level->floats - (map->radius - 1) * (level->stride + 1);
}

// Takes from `visible` the weighted part that the map blocks in the wanted lanes.
void LANES_NAME(filter_shadow_map)(const Shadow *shadow, int map, Receiver *receivers,
                                   ReceiverSets sets);

// The same from `map`, `position` and `face_normal`. It filters only near a shadow's edge.
void LANES_NAME(look_up_shadow_map)(const Shadow *shadow, int map, Receiver *receivers,
                                    VectorSet set);
