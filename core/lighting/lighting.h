// The lamps, and the stages that light fragments with them. Every effect is lit here.
#pragma once

#include "core/pipeline/pipeline.h"
#include "core/simd/isa.h"

enum { MAX_LIGHTS = 16 };

typedef struct Lighting {
    int count;
    float toward[MAX_LIGHTS][3], color[MAX_LIGHTS][3];
} Lighting;

// Sets `diffuse` from `normal`, which may have any length; none at all gives no light. Its uniforms
// are a Lighting.
ISA_DECLARE(FragmentFunction, light_diffusely);

// Turns `normal` round on back faces. It has no uniforms.
ISA_DECLARE(FragmentFunction, flip_back_normals);
