// Diffuse light, for vertices and samples alike.
#pragma once

#include "core/render/shader.h"
#include "core/simd/lanes_math.h"

// The normal may have any length; none at all gives no light.
LANES_INLINE void light_diffusely(const Lighting *lighting, Floats3 normal, Floats diffuse[3]) {
    const Floats shrink = 1 / length3(normal);
    Floats sum[3] = {0};
    for (int i = 0; i < lighting->count; i++) {
        const Floats facing = positive(dot_uniform(normal, lighting->toward[i]) * shrink);
        UNROLLED for (int c = 0; c < 3; c++) {
            sum[c] += lighting->color[i][c] * facing;
        }
    }
    UNROLLED for (int c = 0; c < 3; c++) {
        diffuse[c] = sum[c];
    }
}
