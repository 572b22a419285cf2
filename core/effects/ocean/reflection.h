// The scene and the sky, mirrored in the waves.
#pragma once

#include "core/effects/ocean/surface.h"

typedef struct {
    const Texture *texture; // NULL if there is no reflection
    WaterPlane plane;
    float per_pixel[2]; // the share of the screen
    float bend[2][2];   // the shift on the screen, y down, for a normal along each axis
    float strength;
} WaterMirror;

#define water_mirror_prepare LANES_NAME(water_mirror_prepare)
WaterMirror water_mirror_prepare(const OceanSettings *s, const WaterPlane *plane,
                                 const PipelineContext *context);

#define water_mirror_add LANES_NAME(water_mirror_add)
void water_mirror_add(const WaterMirror *mirror, Fragments *fragments, int count, Work *work);
