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

// The cones of a vector of fragments, in one map.
typedef struct {
    Ints texel;       // the place (window.h) of the one whose centre is above and to the left
    Floats2 fraction; // texels from that centre
    Floats distance;  // from the light, less what rounding may have added
    Floats2 slope;    // for each texel
    Floats weight;    // of the map, and 0 in the lanes that are not wanted
    Ints in_window;   // the texel's index in a window at `corner`
    int32_t corner;   // a texel's index in the map
    Floats *visible;  // the result so far
} Cones;

// The vectors that have wanted lanes. Most are only a few texels across.
typedef struct {
    VectorSet compact; // one window serves all those lanes
    VectorSet spread;
} ConeSets;

// The filter's first tap for a texel with the index 0.
LANES_INLINE const float *first_tap(const ShadowMap *map) {
    const TextureLevel *level = map->distances.levels;
    return level->floats - (map->radius - 1) * (level->stride + 1);
}

// Takes from `visible` the weighted part that the map blocks.
void LANES_NAME(filter_shadow_map)(const ShadowMap *map, float half_softness, const Cones *cones,
                                   ConeSets sets);
