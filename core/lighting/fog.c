#include "core/lighting/fog.h"

#include "core/pipeline/fragments.h"
#include "core/simd/lanes.h"

void LANES_NAME(apply_fog)(const void *uniforms, Fragments *fragments, int count) {
    const FogUniforms fog = *(const FogUniforms *)uniforms;
    for (Fragments *f = fragments; f < fragments + count; f++) {
        const Floats thickness = fog.density * f->eye_depth;
        const Floats transmittance = lanes_exp2(-1.44269504f * thickness * thickness);
        UNROLLED for (int c = 0; c < 3; c++) {
            f->color[c] = mix(splat(fog.color[c]), f->color[c], transmittance);
        }
    }
}
