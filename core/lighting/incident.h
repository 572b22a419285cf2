// The light that arrives at fragments, before a surface reflects it.
#pragma once

#include "core/lighting/lighting.h"
#include "core/pipeline/fragments.h"

typedef struct {
    Floats3 toward;  // the lamp; of length 1
    Floats strength; // times the lamp's colour
} Incident;

// A point light's fall-off, with glTF's window for its range, and a spot's cone.
LANES_INLINE Incident incident_from_point(const Lamp *lamp, Floats3 position) {
    const Floats3 offset = {lamp->position[0] - position.x, lamp->position[1] - position.y,
                            lamp->position[2] - position.z};
    const Floats squared = lanes_max(dot3(offset, offset), splat(1e-12f));
    const Floats inverse = 1 / lanes_sqrt(squared), reach = squared * lamp->inverse_range_squared;
    Incident light = {scale3(offset, inverse), inverse * inverse * positive(1 - reach * reach)};
    if (lamp->type == LIGHT_SPOT) {
        const Floats cone = saturate(dot_uniform(light.toward, lamp->toward) * lamp->cone_scale +
                                     lamp->cone_offset);
        light.strength *= cone * cone;
    }
    return light;
}

LANES_INLINE Incident incident_light(const Lighting *lighting, int index, const Fragments *f) {
    const Lamp *lamp = &lighting->lamps[index];
    Incident light = lamp->type == LIGHT_DIRECTIONAL ? (Incident){splat3(lamp->toward), splat(1)}
                                                     : incident_from_point(lamp, f->position);
    if (lamp->shadow)
        light.strength *= f->shadows[index];
    return light;
}

// `normal` has a length of 1.
LANES_INLINE void ambient_light(const Lighting *lighting, Floats3 normal, Floats light[3]) {
    const Floats3 n = normal;
    const Floats basis[HARMONICS] = {splat(1),         n.x,       n.y,       n.z,
                                     n.x * n.y,        n.y * n.z, n.z * n.x, n.x * n.x - n.z * n.z,
                                     3 * n.y * n.y - 1};
    UNROLLED for (int c = 0; c < 3; c++) {
        light[c] = splat(lighting->ambient[c]);
        if (!lighting->ambient_source)
            continue;
        UNROLLED for (int i = 1; i < HARMONICS; i++) {
            light[c] += lighting->ambient_source->irradiance[i][c] * basis[i];
        }
        light[c] = positive(light[c]);
    }
}

// The part of the ambient light that is not occluded.
LANES_INLINE Floats ambient_visibility(const Lighting *lighting, const Fragments *f) {
    return lighting->occlusion ? 1 - f->occlusion : splat(1);
}
