// The "auto" shore: foam by the distance from the waterline, and clear water by the real depth.
#pragma once

#include "core/effects/ocean/daylight.h"
#include "core/math/matrix.h"

typedef struct {
    WaterPlane plane;
    const ShoreMap *map;
    bool has_bed;
    Matrix to_bed; // see PassInputs
    float width;   // of the shore
    Sampler wave, noise;
    float per_surf_width, line_width;
    float phase, swash_phase, swash_range, noise_range; // turns, but for the third
    float cells_per_unit, cell_offset[2];               // of the foam's bubbles
    float foam_color[3];

    float forward[3]; // the view's
    float per_clarity;
} Surf;

#define surf_prepare LANES_NAME(surf_prepare)
Surf surf_prepare(const OceanSettings *s, const WaterPlane *plane, const Daylight *daylight,
                  const PipelineContext *context);

// Tints the shallows, and sets Fragments.opacities.
#define surf_clear_shallows LANES_NAME(surf_clear_shallows)
void surf_clear_shallows(const Surf *surf, Fragments *fragments, int count, Work *work);

// Lays foam over the water, and sets Work.foam.
#define surf_add_foam LANES_NAME(surf_add_foam)
void surf_add_foam(const Surf *surf, Fragments *fragments, int count, Work *work);
