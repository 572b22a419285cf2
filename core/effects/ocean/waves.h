// Open water whose waves have a size in the world, for a sea that reaches the horizon.
#pragma once

#include "core/effects/ocean/daylight.h"
#include "core/effects/ocean/water.h"

enum { WAVE_LAYERS = 4 };

// One look-up in the normal map: turned, scaled and flowing.
typedef struct {
    float rows[2][3]; // from (u, v, 1)
    float back[2];    // the cosine and sine of its turn, times its weight
} WaveLayer;

typedef struct {
    WaterPlane plane;
    WaveLayer layers[WAVE_LAYERS];
    float swell[3];                    // turns, from (u, v, 1)
    float toward_sun[3], sun_color[3]; // in the water's space; the colour includes `glint`
    int shadowed_sun;                  // its index among the lamps, if it casts shadows; else -1
} Waves;

#define waves_prepare LANES_NAME(waves_prepare)
Waves waves_prepare(const OceanSettings *s, const WaterPlane *plane, const Daylight *daylight,
                    const PipelineContext *context);

// Like water_shade.
#define waves_shade LANES_NAME(waves_shade)
void waves_shade(const Waves *waves, const Water *water, Fragments *fragments, int count,
                 Work *work);

// Adds the sun's glitter, where there is no foam.
#define waves_glitter LANES_NAME(waves_glitter)
void waves_glitter(const Waves *waves, Fragments *fragments, int count, const Work *work);
