// Open water whose textures follow the mesh's uv: flowing normals, ripples and glints.
#pragma once

#include "core/effects/ocean/surface.h"

// Angles are in turns.
typedef struct {
    Sampler light, dark, map, bump;
    float flow[2]; // of the two layers of normals
    float refract, strength, alpha, pure, pure_color[4];
    float swell_frequency, swell_phase;
    float glint_gain[2];
} Water;

#define water_prepare LANES_NAME(water_prepare)
Water water_prepare(const OceanSettings *s, const WaterPlane *plane,
                    const PipelineContext *context);

// Sets the colour, and the work's normals, shifts and lights.
#define water_shade LANES_NAME(water_shade)
void water_shade(const Water *water, Fragments *fragments, int count, Work *work);

// The colour between `light` and `dark`, from their look-ups.
LANES_INLINE Floats water_color(const Water *water, const Texels *light, const Texels *dark,
                                Floats darkness, int channel) {
    const Floats textured = mix(light->channel[channel], dark->channel[channel], darkness);
    return mix(textured, splat(water->pure_color[channel]), splat(water->pure));
}
