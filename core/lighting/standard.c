#include "core/lighting/standard.h"

#include "core/lighting/incident.h"
#include "core/lighting/panorama.h"
#include "core/simd/lanes.h"
#include "core/texture/float_sampler.h"

#define DIELECTRIC_REFLECTANCE 0.04f
// Below it a lamp's highlight would be too small for any sample to find.
#define LEAST_ROUGHNESS 0.045f

// Smith's masking for GGX, over twice the cosine.
LANES_INLINE Floats masking(Floats cosine, Floats alpha_squared) {
    return cosine + lanes_sqrt(alpha_squared + (1 - alpha_squared) * cosine * cosine);
}

// A lamp's colour is the light that a white, matt surface reflects, so the BRDF is taken times pi.
LANES_INLINE void add_lamp(const Lighting *lighting, int index, const Fragments *f, Floats metallic,
                           Floats alpha_squared, Floats view_masking, Floats sum[3]) {
    const Incident light = incident_light(lighting, index, f);
    const Floats cosine = positive(dot3(f->normal, light.toward)), amount = cosine * light.strength;
    const Mask lit = less(splat(0), amount);
    if (!any(lit))
        return;
    const Floats3 half = normalize3(add3(light.toward, f->view));
    // 1 - cosine^2, which as a cross product keeps its precision in a sharp highlight.
    const Floats3 across = cross3(f->normal, half);
    const Floats sine_squared = saturate(dot3(across, across));
    const Floats spread = sine_squared + (1 - sine_squared) * alpha_squared;
    const Floats specular =
        alpha_squared / (spread * spread * view_masking * masking(cosine, alpha_squared));
    const Floats grazing = 1 - saturate(dot3(f->view, half)), squared = grazing * grazing;
    const Floats schlick = squared * squared * grazing;
    const Floats fresnel = mix(splat(DIELECTRIC_REFLECTANCE), splat(1), schlick);
    UNROLLED for (int c = 0; c < 3; c++) {
        const Floats dielectric = mix(f->color[c], specular, fresnel);
        const Floats metal = specular * mix(f->color[c], splat(1), schlick);
        put(&sum[c], lit,
            sum[c] + mix(dielectric, metal, metallic) * amount * lighting->lamps[index].color[c]);
    }
}

// What each fragment sees in the direction of its reflection, blurred by its roughness.
static void look_around(const Lighting *lighting, const Fragments *fragments,
                        const Microsurface *surfaces, int count, Texels *seen) {
    const Environment *environment = lighting->environment;
    Floats2 at[MAX_VECTORS];
    for (int i = 0; i < count; i++) {
        const Fragments *f = &fragments[i];
        UNROLLED for (int c = 0; c < 3; c++) {
            seen[i].channel[c] = splat(environment ? 0 : lighting->surroundings[c]);
        }
        if (environment)
            at[i] = panorama_coordinates(
                sub3(scale3(f->normal, 2 * dot3(f->normal, f->view)), f->view));
    }
    for (int level = 0; environment && level < ENVIRONMENT_LEVELS; level++) {
        const Texture *texture = &environment->levels[level];
        Floats weights[MAX_VECTORS];
        Floats2 within[MAX_VECTORS];
        VectorSet set = 0;
        for (int i = 0; i < count; i++) {
            weights[i] = 1 - lanes_abs(saturate(surfaces[i].roughness) * (ENVIRONMENT_LEVELS - 1) -
                                       (float)level);
            set |= vector_if_any(less(splat(0), weights[i]), i);
        }
        FOR_EACH_VECTOR (i, set) {
            within[i] = within_poles(at[i], texture->levels->height);
        }
        if (set)
            sample_float_level(texture, 0, within, set, RGB, (LevelWeights){weights, set}, seen);
    }
}

// The BRDF's integral is reflectance * x + y. This is Karis's fit of it, for mobile GPUs.
LANES_INLINE Floats2 environment_response(Floats roughness, Floats cosine) {
    const Floats smoothness = 1 - roughness;
    const Floats rim =
        lanes_min(smoothness * smoothness, lanes_exp2(-9.28f * cosine)) * smoothness +
        (0.0425f - 0.0275f * roughness);
    return (Floats2){1.04f - 0.572f * roughness - 1.04f * rim,
                     1.04f * rim + 0.022f * roughness - 0.04f};
}

void LANES_NAME(light_standard)(const Lighting *lighting, Fragments *fragments,
                                const Microsurface *surfaces, int count) {
    Texels seen[MAX_VECTORS];
    for (Fragments *f = fragments; f < fragments + count; f++)
        f->normal = scale3(f->normal, 1 / lanes_max(length3(f->normal), splat(1e-30f)));
    look_around(lighting, fragments, surfaces, count, seen);
    for (int i = 0; i < count; i++) {
        Fragments *f = &fragments[i];
        const Floats metallic = saturate(surfaces[i].metallic);
        const Floats roughness = lanes_clamp(surfaces[i].roughness, LEAST_ROUGHNESS, 1);
        const Floats alpha = roughness * roughness,
                     cosine = saturate(lanes_abs(dot3(f->normal, f->view)));
        const Floats2 response = environment_response(roughness, cosine);
        const Floats visible = ambient_visibility(lighting, f) * surfaces[i].occlusion;
        const Floats coat = DIELECTRIC_REFLECTANCE * response.x + response.y;
        Floats sum[3];
        ambient_light(lighting, f->normal, sum);
        UNROLLED for (int c = 0; c < 3; c++) {
            const Floats dielectric = mix(f->color[c] * sum[c], seen[i].channel[c], coat);
            const Floats metal = seen[i].channel[c] * (f->color[c] * response.x + response.y);
            sum[c] = mix(dielectric, metal, metallic) * visible;
        }
        const Floats view_masking = masking(cosine, alpha * alpha);
        for (int lamp = 0; lamp < lighting->count; lamp++)
            add_lamp(lighting, lamp, f, metallic, alpha * alpha, view_masking, sum);
        memcpy(f->color, sum, sizeof sum);
    }
}
