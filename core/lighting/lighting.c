#include "core/lighting/lighting.h"

#include "core/pipeline/fragments.h"
#include "core/simd/lanes.h"

void LANES_NAME(light_diffusely)(const void *uniforms, Fragments *fragments, int count) {
    const Lighting *lighting = uniforms;
    for (Fragments *f = fragments; f < fragments + count; f++) {
        const Floats3 normal = f->normal;
        const Floats inverse_length = 1 / length3(normal);
        Floats sum[3] = {0};
        for (int i = 0; i < lighting->count; i++) {
            const Floats cosine =
                positive(dot_uniform(normal, lighting->toward[i]) * inverse_length);
            UNROLLED for (int c = 0; c < 3; c++) {
                sum[c] += lighting->color[i][c] * cosine;
            }
        }
        UNROLLED for (int c = 0; c < 3; c++) {
            f->diffuse[c] = sum[c];
        }
    }
}

void LANES_NAME(flip_back_normals)(const void *uniforms, Fragments *fragments, int count) {
    (void)uniforms;
    for (Fragments *f = fragments; f < fragments + count; f++)
        f->normal = scale3(f->normal, f->facing);
}
