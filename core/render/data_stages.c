#include "core/render/data_stages.h"

#include "core/pass/vertex_stage.h"
#include "core/scene/scene.h"
#include "core/simd/lanes.h"

void LANES_NAME(cut_at_half_alpha)(const void *uniforms, Fragments *fragments, int count) {
    const bool has_kept = *(const bool *)uniforms;
    for (Fragments *f = fragments; f < fragments + count; f++)
        f->kept = (has_kept ? f->kept : ALL_LANES) & at_most(splat(0.5f), f->color[3]);
}

void LANES_NAME(write_depth)(const void *uniforms, Fragments *fragments, int count) {
    (void)uniforms;
    for (Fragments *f = fragments; f < fragments + count; f++)
        f->color[0] = f->color[1] = f->color[2] = f->eye_depth;
}

void LANES_NAME(write_normal)(const void *uniforms, Fragments *fragments, int count) {
    const Matrix to_eye = matrix_from(&((const View *)uniforms)->to_eye);
    for (Fragments *f = fragments; f < fragments + count; f++) {
        const Floats3 normal = matrix_apply_to_direction(&to_eye, f->normal);
        const Floats length = length3(normal);
        const Mask valid = less(splat(0), length) & less(length, splat(INFINITY));
        f->color[0] = lanes_select(valid, normal.x / length, splat(0));
        f->color[1] = lanes_select(valid, normal.y / length, splat(0));
        f->color[2] = lanes_select(valid, -normal.z / length, splat(1)); // the eye's z is forward
    }
}

void LANES_NAME(give_id)(const void *uniforms, const DrawBatch *batch, Fragments *fragments) {
    const float id = ((const Scene *)uniforms)->objects[batch->draw->object].id;
    for (int i = 0; i < batch->count; i++)
        for (size_t k = 0; k < COUNT_OF(fragments->draw_data); k++)
            fragments[i].draw_data[k] = splat(id);
}

// A varying that is equal at all three corners is interpolated exactly.
void LANES_NAME(write_id)(const void *uniforms, Fragments *fragments, int count) {
    (void)uniforms;
    for (Fragments *f = fragments; f < fragments + count; f++)
        f->color[0] = f->color[1] = f->color[2] = f->draw_data[0];
}
