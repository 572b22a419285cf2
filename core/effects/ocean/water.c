#include "core/effects/ocean/water.h"

#include "core/math/exact_math.h"
#include "core/simd/lanes.h"

// ---- Once a pass

static double purity(const OceanSettings *s, const PipelineContext *context) {
    const double near = s->pure_distance.x, far = s->pure_distance.y;
    if (near >= far)
        return s->pure;
    const double distance = fabs(plane_height(context->plane, context->camera->to_world.origin));
    return scalar_mix(s->pure, 1, scalar_clamp((distance - near) / (far - near), 0, 1));
}

Water water_prepare(const OceanSettings *s, const WaterPlane *plane,
                    const PipelineContext *context) {
    const double pure = purity(s, context), shine = scalar_mix(s->glint, 1, pure);
    Water water = {.light = water_sampler(plane, &s->light, (Vec2){0, 0}),
                   .dark = water_sampler(plane, &s->dark, (Vec2){0, 0}),
                   .map = water_sampler(plane, &s->map, s->map_flow),
                   .bump = sampler_for(&s->bump),
                   .flow = {texture_reduce(s->bump.texture, 0.5 * s->water_speed / 20),
                            texture_reduce(s->bump.texture, 0.3 * s->water_speed / 20)},
                   .refract = s->refract,
                   .strength = s->strength,
                   .alpha = s->alpha,
                   .pure = pure,
                   .swell_frequency = s->swell_frequency / TAU,
                   .swell_phase = scalar_fract(s->swell_speed / TAU),
                   .glint_gain = {(1 - 0.8 * pure) * shine, 0.8 * s->glint * shine}};
    set_color(water.pure_color, s->pure_color, 1);
    return water;
}

// ---- Shading

// Two layers of the normal map, the second turned a quarter, into work->first and work->second.
LANES_INLINE void sample_normals(const Water *water, const Fragments *fragments, int count,
                                 bool shifted, Channels channels, Work *work) {
    Floats2 turned[MAX_VECTORS];
    for (int i = 0; i < count; i++) {
        const Floats2 at = sampler_place(&water->bump, fragments[i].uv);
        work->at[i] = (Floats2){at.x + water->flow[0], at.y};
        turned[i] = (Floats2){1 - at.y + water->flow[1], at.x};
        if (shifted) {
            work->at[i] = add2(work->at[i], work->shifts[i]);
            turned[i] = add2(turned[i], work->shifts[i]);
        }
    }
    sample_at(water->bump.texture, work->at, all_vectors(count), channels, work->first);
    sample_at(water->bump.texture, turned, all_vectors(count), channels, work->second);
}

LANES_INLINE Floats normal_part(const Work *work, int i, int part) {
    return work->first[i].channel[part] + work->second[i].channel[part] - 1;
}

static void light_water(const Water *restrict water, const Fragments *fragments, int count,
                        Work *work) {
    sample_normals(water, fragments, count, false, RED_GREEN, work);
    for (int i = 0; i < count; i++)
        work->shifts[i] = (Floats2){water->refract * normal_part(work, i, 0),
                                    water->refract * normal_part(work, i, 1)};
    sample_normals(water, fragments, count, true, RGB, work);
    for (int i = 0; i < count; i++) {
        const Floats sum =
            normal_part(work, i, 0) + normal_part(work, i, 1) + normal_part(work, i, 2);
        work->normals[i] =
            (Floats2){1.5f * normal_part(work, i, 0), 1.5f * normal_part(work, i, 1)};
        work->lights[i] = positive(sum * 0.57735027f);
    }
}

static void color_water(const Water *restrict water, Fragments *fragments, int count, Work *work) {
    Floats swells[MAX_VECTORS];
    for (int i = 0; i < count; i++) {
        const Floats reach = length2(fragments[i].uv.x, fragments[i].uv.y);
        swells[i] = 0.5f + 0.5f * lanes_sin(water->swell_frequency * reach - water->swell_phase);
    }
    Texels *maps = work->first, *light = work->second, *dark = work->third;
    sample_uv(&water->map, fragments, all_vectors(count), RGBA, maps);
    sample_uv(&water->light, fragments, all_vectors(count), RGBA, light);
    sample_uv(&water->dark, fragments, all_vectors(count), RGBA, dark);
    for (int i = 0; i < count; i++) {
        const Floats *map = maps[i].channel, swell = swells[i];
        const Floats darkness = mix(map[1], map[0], swell);
        const Floats glint =
            positive(water->glint_gain[0] * map[2] * swell +
                     water->glint_gain[1] * map[3] * (1 - swell * (1 - water->pure)));
        const Floats squared = glint * glint;
        const Floats sparkle = lanes_min(squared * squared * glint, splat(0.2f));
        const Floats brightness = 1 + water->strength * work->lights[i];
        UNROLLED for (int c = 0; c < 4; c++) {
            const Floats color = water_color(water, &light[i], &dark[i], darkness, c);
            fragments[i].color[c] =
                c < 3 ? (1.2f * color + sparkle) * brightness : (color + sparkle) * water->alpha;
        }
    }
}

void water_shade(const Water *water, Fragments *fragments, int count, Work *work) {
    light_water(water, fragments, count, work);
    color_water(water, fragments, count, work);
}
