// Exponential-squared fog, as a stage after an effect's fragment function.
#pragma once

#include "core/pipeline/pipeline.h"
#include "core/simd/isa.h"

typedef struct {
    float color[4], density;
} FogUniforms;

// Fades `color` by `eye_depth`.
ISA_DECLARE(FragmentFunction, apply_fog);
