// The light on level water, from the ambient and the directional lamps. The water's own colours
// stand for it as it is in the open, so only foam, glitter and shadows depend on it.
#pragma once

#include "core/effects/ocean/surface.h"
#include "core/lighting/lighting.h"

typedef struct {
    int sun; // the first directional lamp, or -1
    float foam_color[3];

    int shadow_count;
    struct {
        int lamp;
        float loss[3]; // the share of the water's colour that its shadow takes
    } shadows[MAX_LIGHTS];
} Daylight;

#define daylight_prepare LANES_NAME(daylight_prepare)
Daylight daylight_prepare(const PipelineContext *context);

#define daylight_add_shadows LANES_NAME(daylight_add_shadows)
void daylight_add_shadows(const Daylight *daylight, Fragments *fragments, int count,
                          const Work *work);
