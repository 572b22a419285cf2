#include "core/render/stages.h"

#include "core/pipeline/fragments.h"
#include "core/simd/lanes.h"
#include "core/simd/matrix.h"
#include "core/texture/float_sampler.h"

void LANES_NAME(fill_with_color)(const void *uniforms, Fragments *fragments, int count) {
    const float *color = uniforms;
    for (Fragments *f = fragments; f < fragments + count; f++) {
        UNROLLED for (int c = 0; c < 4; c++) {
            f->color[c] = splat(color[c]);
        }
        f->data_alpha = f->color[3];
    }
}

void LANES_NAME(copy_picture)(const void *uniforms, Fragments *fragments, int count) {
    const Texture *picture = uniforms;
    const TextureLevel *level = picture->levels;
    for (Fragments *f = fragments; f < fragments + count; f++) {
        const Ints column = round_to_ints(lanes_clamp(f->screen.x - 0.5f, 0, level->width - 1));
        const Ints row = level->height - 1 -
                         round_to_ints(lanes_clamp(f->screen.y - 0.5f, 0, level->height - 1));
        const Texels texels =
            load_float_texels(level, picture->format, row * level->stride + column);
        memcpy(f->color, texels.channel, sizeof f->color);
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

void LANES_NAME(cut_at_water)(const void *uniforms, Fragments *fragments, int count) {
    const WaterFade water = *(const WaterFade *)uniforms;
    for (Fragments *f = fragments; f < fragments + count; f++) {
        const Mask is_far = less(dot_uniform(f->position, water.plane), splat(-water.plane[3]));
        put(&f->color[3], water.keeps_near ? is_far : ~is_far, splat(0));
    }
}

LANES_INLINE Mask is_within(Floats x, float centre, float reach) {
    return at_most(lanes_abs(x - centre), splat(reach));
}

void LANES_NAME(fade_under_water)(const void *uniforms, Fragments *fragments, int count) {
    const WaterFade water = *(const WaterFade *)uniforms;
    for (Fragments *f = fragments; f < fragments + count; f++) {
        const Floats3 p = f->position, view = f->view;
        const Floats depth = -water.plane[3] - dot_uniform(p, water.plane);
        const Floats ray = depth / dot_uniform(view, water.plane); // up to the surface
        const Mask is_covered = less(splat(0), depth) &
                                is_within(p.x + view.x * ray, water.centre[0], water.reach[0]) &
                                is_within(p.y + view.y * ray, water.centre[1], water.reach[1]) &
                                is_within(p.z + view.z * ray, water.centre[2], water.reach[2]);
        const Floats left = saturate(1 - 0.5f * (depth + ray) * water.per_clarity);
        const Floats shown = 1 - water.alpha * (1 - SURFACE_TRANSMITTANCE * left * left * left);
        put(&f->color[3], is_covered, saturate(f->color[3]) * shown);
    }
}

// What the overlay's function may overwrite, and later stages still need.
typedef struct {
    Floats color[4], diffuse[3];
    Floats3 normal;
    Mask covered, kept;
} OwnLook;

void LANES_NAME(add_overlay)(const void *uniforms, Fragments *fragments, int count) {
    const Overlay overlay = *(const Overlay *)uniforms;
    OwnLook looks[MAX_VECTORS];
    for (int i = 0; i < count; i++) {
        Fragments *f = &fragments[i];
        looks[i] = (OwnLook){.normal = f->normal, .covered = f->covered, .kept = f->kept};
        memcpy(looks[i].color, f->color, sizeof f->color);
        memcpy(looks[i].diffuse, f->diffuse, sizeof f->diffuse);
        memset(f->diffuse, 0, sizeof f->diffuse);
    }
    overlay.fragment(overlay.uniforms, fragments, count);
    for (int i = 0; i < count; i++) {
        Fragments *f = &fragments[i];
        const Mask glows = overlay.discards ? f->kept : ALL_LANES;
        const Floats alpha = saturate(f->color[3]);
        UNROLLED for (int c = 0; c < 3; c++) {
            f->color[c] = looks[i].color[c] + lanes_select(glows, f->color[c] * alpha, splat(0));
        }
        f->color[3] = looks[i].color[3];
        memcpy(f->diffuse, looks[i].diffuse, sizeof f->diffuse);
        f->normal = looks[i].normal;
        f->covered = looks[i].covered;
        f->kept = looks[i].kept;
    }
}
