#include "core/effects/ocean/reflection.h"

#include "core/simd/lanes.h"

// Of the picture's height, for a normal that lies flat: reflections are drawn out up and down.
static const double BEND_ACROSS = 0.05, BEND_DOWN = 0.16;

// Real water mirrors a fiftieth of what is straight above it, too little to see.
static const float LEAST_REFLECTANCE = 0.12f;

WaterMirror water_mirror_prepare(const OceanSettings *s, const WaterPlane *plane,
                                 const PipelineContext *context) {
    const View *view = context->view;
    const Reflection *reflection = context->inputs.reflection;
    WaterMirror mirror = {.texture = reflection ? &reflection->texture : NULL,
                          .plane = *plane,
                          .per_pixel = {1.0 / view->width, 1.0 / view->height},
                          .strength = s->reflection_strength};
    Vec3 axes[2];
    plane_axes(context->plane, axes);
    const Vec3 right = view->to_world.x, away = vec3_unit(vec3_cross(right, context->plane.normal));
    for (int i = 0; i < 2; i++) {
        mirror.bend[i][0] = vec3_dot(axes[i], right) * BEND_ACROSS * view->height / view->width;
        mirror.bend[i][1] = vec3_dot(axes[i], away) * -BEND_DOWN;
    }
    return mirror;
}

// Two taps, bent by different amounts, soften the edges as smaller waves would.
void water_mirror_add(const WaterMirror *mirror, Fragments *fragments, int count, Work *work) {
    Floats2 nearer[MAX_VECTORS];
    Floats *shares = work->mirrored;
    nearer[0] = (Floats2){0}; // the compiler cannot tell that `count` is never 0
    for (int i = 0; i < count; i++) {
        const Floats3 view = in_water_space(&mirror->plane, fragments[i].view);
        const Floats2 n = work->normals[i];
        const Floats grazing = saturate(1 - (n.x * view.x + n.y * view.y + view.z));
        const Floats cube = grazing * grazing * grazing;
        shares[i] = mirror->strength * mix(splat(LEAST_REFLECTANCE), splat(1), cube * grazing);

        // Toward the horizon, waves hide each other and bend the reflection less.
        const Floats amount = saturate(0.1f + 4 * view.z);
        const Floats x = (n.x * mirror->bend[0][0] + n.y * mirror->bend[1][0]) * amount;
        const Floats y = (n.x * mirror->bend[0][1] + n.y * mirror->bend[1][1]) * amount;
        work->at[i] = (Floats2){fragments[i].screen.x * mirror->per_pixel[0] + x,
                                fragments[i].screen.y * mirror->per_pixel[1] + y};
        nearer[i] = (Floats2){work->at[i].x - 0.35f * x, work->at[i].y - 0.35f * y};
    }
    sample_at(mirror->texture, work->at, all_vectors(count), RGB, work->first);
    sample_at(mirror->texture, nearer, all_vectors(count), RGB, work->second);
    for (int i = 0; i < count; i++) {
        UNROLLED for (int c = 0; c < 3; c++) {
            const Floats mirrored = 0.5f * (work->first[i].channel[c] + work->second[i].channel[c]);
            fragments[i].color[c] = mix(fragments[i].color[c], mirrored, shares[i]);
        }
    }
}
