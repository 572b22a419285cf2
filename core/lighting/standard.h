// glTF's metallic-roughness model.
#pragma once

#include "core/lighting/lighting.h"
#include "core/pipeline/fragments.h"

// What it needs of fragments, beside their albedo in `color`.
enum { STANDARD_INPUTS = INPUT_LIGHTING | INPUT_NORMAL | INPUT_VIEW };

typedef struct {
    Floats metallic, roughness; // each is held from 0 to 1
    Floats occlusion;           // the part of the ambient light that the material lets in
} Microsurface;

// Replaces the albedo in `color` by the light that the surface reflects, and makes `normal` a unit.
void LANES_NAME(light_standard)(const Lighting *lighting, Fragments *fragments,
                                const Microsurface *surfaces, int count);
