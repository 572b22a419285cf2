// Lambert's law.
#include "core/lighting/incident.h"
#include "core/simd/lanes.h"

// A lamp that is neither placed nor shadowed is worth a short way.
LANES_INLINE Floats irradiance(const Lighting *lighting, int index, const Fragments *f,
                               Floats inverse_length) {
    const Lamp *lamp = &lighting->lamps[index];
    if (lamp->type == LIGHT_DIRECTIONAL && !lamp->shadow)
        return positive(dot_uniform(f->normal, lamp->toward) * inverse_length);
    const Incident light = incident_light(lighting, index, f);
    return positive(dot3(f->normal, light.toward) * inverse_length * light.strength);
}

LANES_INLINE void light_with(const Lighting *restrict lighting, int lamp_count,
                             Fragments *restrict fragments, int count, bool are_unit) {
    for (Fragments *f = fragments; f < fragments + count; f++) {
        const Floats inverse_length = are_unit ? splat(1) : 1 / length3(f->normal);
        Floats sum[3] = {splat(-0.0f), splat(-0.0f), splat(-0.0f)}; // adding to these costs nothing
        for (int i = 0; i < lamp_count; i++) {
            const Floats amount = irradiance(lighting, i, f, inverse_length);
            UNROLLED for (int c = 0; c < 3; c++) {
                sum[c] += lighting->lamps[i].color[c] * amount;
            }
        }
        if (lighting->ambient_source || lighting->occlusion) {
            Floats ambient[3];
            ambient_light(lighting, scale3(f->normal, inverse_length), ambient);
            const Floats visible = ambient_visibility(lighting, f);
            UNROLLED for (int c = 0; c < 3; c++) {
                sum[c] += ambient[c] * visible - lighting->ambient[c];
            }
        }
        UNROLLED for (int c = 0; c < 3; c++) {
            f->diffuse[c] = sum[c];
        }
    }
}

// Most scenes have one sun, and its numbers then stay in registers.
LANES_INLINE void light(const Lighting *lighting, Fragments *fragments, int count, bool are_unit) {
    if (lighting->count == 1 && lighting->lamps->type == LIGHT_DIRECTIONAL)
        light_with(lighting, 1, fragments, count, are_unit);
    else
        light_with(lighting, lighting->count, fragments, count, are_unit);
}

void LANES_NAME(light_diffusely)(const void *uniforms, Fragments *fragments, int count) {
    light(uniforms, fragments, count, false);
}

void LANES_NAME(light_unit_normals)(const void *uniforms, Fragments *fragments, int count) {
    light(uniforms, fragments, count, true);
}
