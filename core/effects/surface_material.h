// A surface before it is lit. lambert and standard light it as it is, and a surface shader changes
// it first.
#pragma once

#include "core/effects/built_in.h"
#include "core/texture/texture.h"

typedef struct {
    Color color;
    TextureUse texture;
    Color emission;
    TextureUse emission_texture;
    double cutoff;
    bool two_sided;
    _Alignas(double) bool lit; // the loader records what a scene gave for every 8 bytes
} SurfaceMaterial;

// The rows that unlit, lambert and standard share, and then those that the last two do.
// clang-format off
#define SURFACE_ROWS(emission_flags)                                                               \
    {PARAM(SurfaceMaterial, color, PARAM_COLOR, "[1, 1, 1]"), .flags = PARAM_MODEL,                \
     .help = "multiplies the texture", .unity = "_Color"},                                         \
    {PARAM(SurfaceMaterial, texture, PARAM_TEXTURE, "\"white\""), .flags = PARAM_MODEL,            \
     .help = "the surface's colours", .unity = "_MainTex"},                                        \
    {PARAM(SurfaceMaterial, emission, PARAM_COLOR, "[0, 0, 0]"),                                   \
     .flags = PARAM_MODEL | (emission_flags), .from_model = FROM_EMISSION,                         \
     .help = "light that the surface gives", .unity = "_EmissionColor"},                           \
    {PARAM(SurfaceMaterial, emission_texture, PARAM_TEXTURE, "\"white\""),                         \
     .flags = PARAM_MODEL | PARAM_ADDED, .from_model = FROM_EMISSION,                              \
     .help = "multiplies the emission", .unity = "_EmissionMap"},                                  \
    {PARAM(SurfaceMaterial, cutoff, PARAM_NUMBER, "0"), .min = 0, .max = 2,                        \
     .flags = PARAM_MODEL | PARAM_ADDED, .from_model = FROM_ALPHA_CUTOFF,                          \
     .help = "where alpha is below this, there is a hole", .unity = "_Cutoff"}
#define LIT_SURFACE_ROWS                                                                           \
    {PARAM(SurfaceMaterial, two_sided, PARAM_BOOL, "false"), .flags = PARAM_MODEL | PARAM_ADDED,   \
     .from_model = FROM_DOUBLE_SIDED,                                                              \
     .help = "a back face, which \"cull\": \"none\" shows, takes the light on its own side"},      \
    {PARAM(SurfaceMaterial, lit, PARAM_BOOL, "true"), .flags = PARAM_MODEL | PARAM_ADDED,          \
     .from_model = FROM_LIT, .help = "false ignores the lights, as unlit does"}
// clang-format on

typedef struct {
    SurfaceMaterial base;
    double metallic, roughness, normal_scale, occlusion_strength;
    TextureUse metallic_roughness_texture, normal_texture, occlusion_texture;
    Color rim;
    double rim_power;
} StandardMaterial;

// A material's fragment function leaves the albedo and alpha in Fragments.color, and the rest at
// these places in Fragments.varyings. A surface that is not lit is black, and emits its colour.
enum { MATERIAL_EMISSION = 0, MATERIAL_METALLIC = 3, MATERIAL_ROUGHNESS, MATERIAL_OCCLUSION };

// Effects that no scene can name, with those two as their settings. They may discard.
extern const EffectType LANES_NAME(surface_material), LANES_NAME(standard_material);

// The rest of standard, with the uniforms of standard_material.
void LANES_NAME(light_standard_material)(const void *uniforms, Fragments *fragments, int count);

// One channel of a matt surface's colour.
LANES_INLINE Floats matt_light(Floats albedo, float ambient, Floats diffuse, Floats emission) {
    return albedo * (ambient + diffuse) + emission;
}
