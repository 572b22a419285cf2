#include "core/effects/ocean/daylight.h"

#include "core/simd/lanes.h"

// Water scatters light into a shadow, so this is paler than one on the ground.
static const float SHADOW_STRENGTH = 0.75f;

// Waves and foam are not level, so even a low sun lights them.
static float lamp_share(const Lamp *lamp, Vec3 normal) {
    const Vec3 toward = {lamp->toward[0], lamp->toward[1], lamp->toward[2]};
    return lamp->type == LIGHT_DIRECTIONAL ? (float)(0.5 + 0.5 * vec3_dot(toward, normal)) : 0;
}

Daylight daylight_prepare(const PipelineContext *context) {
    const Lighting *lighting = context->lighting;
    const Lamp *lamps = lighting->lamps;
    Daylight daylight = {.sun = -1};
    float total[3];
    for (int c = 0; c < 3; c++) {
        total[c] = lighting->ambient[c];
        for (int i = 0; i < lighting->count; i++)
            total[c] += lamps[i].color[c] * lamp_share(&lamps[i], context->plane.normal);
        daylight.foam_color[c] = fminf(1, 0.1f + total[c]);
    }
    for (int i = 0; i < lighting->count; i++) {
        if (daylight.sun < 0 && lamps[i].type == LIGHT_DIRECTIONAL)
            daylight.sun = i;
        // Little of a low sun's light enters the water, so its long shadows are faint.
        const float lit = lamp_share(&lamps[i], context->plane.normal);
        const float share = SHADOW_STRENGTH * lit * fminf(1, 4 * lit - 2);
        if (!lamps[i].shadow || lit <= 0.5f)
            continue;
        daylight.shadows[daylight.shadow_count].lamp = i;
        for (int c = 0; c < 3; c++)
            daylight.shadows[daylight.shadow_count].loss[c] =
                share * lamps[i].color[c] / fmaxf(total[c], 1e-9f);
        daylight.shadow_count++;
    }
    return daylight;
}

// A shadow does not darken what is mirrored.
void daylight_add_shadows(const Daylight *daylight, Fragments *fragments, int count,
                          const Work *work) {
    for (Fragments *f = fragments; daylight->shadow_count > 0 && f < fragments + count; f++) {
        UNROLLED for (int c = 0; c < 3; c++) {
            Floats left = splat(1);
            for (int i = 0; i < daylight->shadow_count; i++)
                left -= daylight->shadows[i].loss[c] * (1 - f->shadows[daylight->shadows[i].lamp]);
            f->color[c] *= mix(left, splat(1), work->mirrored[f - fragments]);
        }
    }
}
