#include "core/effects/ocean/reflection.h"

#include "core/simd/lanes.h"

// Of the picture's height, for a normal that lies flat: reflections are drawn out up and down.
static const double BEND_ACROSS = 0.05, BEND_DOWN = 0.16;

// Waves that are too far away to be seen one by one still smear the reflection, by this share of
// the height. They smear it one way only, since their far sides are hidden.
static const float SMEAR = 0.035f;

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

// The taps are bent by different amounts, which softens the edges as smaller waves would.
void water_mirror_add(const WaterMirror *mirror, Fragments *fragments, int count, Work *work) {
    enum { TAPS = 3 };
    static const float bends[TAPS] = {0.65f, 1, 1.5f};
    Floats2 shifts[MAX_VECTORS];
    Floats smears[MAX_VECTORS], *shares = work->mirrored;
    for (int i = 0; i < count; i++) {
        const Floats3 view = in_water_space(&mirror->plane, fragments[i].view);
        const Floats2 n = work->normals[i];
        const Floats grazing = saturate(1 - (n.x * view.x + n.y * view.y + view.z));
        const Floats cube = grazing * grazing * grazing;
        shares[i] = mirror->strength * mix(splat(LEAST_REFLECTANCE), splat(1), cube * grazing);

        // Toward the horizon, waves hide each other and bend the reflection less.
        const Floats amount = saturate(0.5f + 2.5f * view.z);
        shifts[i] = (Floats2){(n.x * mirror->bend[0][0] + n.y * mirror->bend[1][0]) * amount,
                              (n.x * mirror->bend[0][1] + n.y * mirror->bend[1][1]) * amount};
        smears[i] = SMEAR * (1 - amount);
    }
    Texels *seen[TAPS] = {work->first, work->second, work->third};
    for (int tap = 0; tap < TAPS; tap++) {
        for (int i = 0; i < count; i++)
            work->at[i] =
                (Floats2){fragments[i].screen.x * mirror->per_pixel[0] + bends[tap] * shifts[i].x,
                          fragments[i].screen.y * mirror->per_pixel[1] + bends[tap] * shifts[i].y +
                              (float)tap * smears[i]};
        sample_at(mirror->texture, work->at, all_vectors(count), RGB, seen[tap]);
    }
    for (int i = 0; i < count; i++) {
        UNROLLED for (int c = 0; c < 3; c++) {
            const Floats sum =
                seen[0][i].channel[c] + seen[1][i].channel[c] + seen[2][i].channel[c];
            fragments[i].color[c] = mix(fragments[i].color[c], sum * (1.0f / TAPS), shares[i]);
        }
    }
}
