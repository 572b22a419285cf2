#include "core/render/stages.h"

#include "core/pipeline/fragments.h"
#include "core/simd/lanes.h"
#include "core/simd/matrix.h"

void LANES_NAME(fill_with_color)(const void *uniforms, Fragments *fragments, int count) {
    const float *color = uniforms;
    for (Fragments *f = fragments; f < fragments + count; f++) {
        UNROLLED for (int c = 0; c < 4; c++) {
            f->color[c] = splat(color[c]);
        }
        f->data_alpha = f->color[3];
    }
}

void LANES_NAME(settle_picture_alpha)(const void *uniforms, Fragments *fragments, int count) {
    const PictureAlpha meaning = *(const PictureAlpha *)uniforms;
    for (Fragments *f = fragments; f < fragments + count; f++) {
        if (meaning.blend == BLEND_OPAQUE) {
            f->color[3] = splat(1);
        } else if (meaning.blend != BLEND_REPLACE) {
            f->color[3] = saturate(f->color[3]);
            UNROLLED for (int c = 0; c < 3; c++) {
                f->color[c] = lanes_clamp(f->color[c], 0, meaning.max_color) * f->color[3];
            }
        }
        for (int c = 0; meaning.discards && c < 4; c++)
            f->color[c] = lanes_select(f->kept, f->color[c], splat(0));
        f->data_alpha = splat(0);
    }
}

void LANES_NAME(write_height)(const void *uniforms, Fragments *fragments, int count) {
    float plane[4];
    memcpy(plane, uniforms, sizeof plane);
    for (Fragments *f = fragments; f < fragments + count; f++)
        f->data_alpha = saturate(dot_uniform(f->position, plane) + plane[3]);
}

void LANES_NAME(transform_positions)(const void *uniforms, Fragments *fragments, int count) {
    const Matrix matrix = matrix_from(uniforms);
    for (Fragments *f = fragments; f < fragments + count; f++)
        f->position = matrix_apply(&matrix, f->position);
}
