// A surface before it is lit. lambert lights it as it is, and a surface shader changes it first.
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

// Its fragment function leaves the albedo and alpha in Fragments.color, and the rest at these
// places in Fragments.varyings. A surface that is not lit is black, and emits its colour.
enum { MATERIAL_EMISSION = 0, MATERIAL_METALLIC = 3, MATERIAL_ROUGHNESS = 4 };

// An effect that no scene can name, with SurfaceMaterial as its settings. It may discard.
extern const EffectType LANES_NAME(surface_material);

// One channel of a matt surface's colour.
LANES_INLINE Floats matt_light(Floats albedo, float ambient, Floats diffuse, Floats emission) {
    return albedo * (ambient + diffuse) + emission;
}
