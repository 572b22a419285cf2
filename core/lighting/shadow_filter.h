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

typedef struct {
    Floats3 position, face_normal;
    Floats weight;  // of the map in hand; lanes with none are left alone
    Floats visible; // the result so far
} Receiver;

// Takes from `visible` the weighted part that the map blocks.
void LANES_NAME(filter_shadow_map)(const Shadow *shadow, const ShadowMap *map, Receiver *receivers,
                                   VectorSet set);
