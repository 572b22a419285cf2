// A shore from a painted depth map, as the Unity shader has it.
#pragma once

#include "core/effects/ocean/surface.h"

// Angles are in turns.
typedef struct {
    Sampler depth, wave, noise;
    CellList cells; // sorted
    float alpha, foam_depth, wave_range, wave_phase[2], noise_range;
} PaintedShore;

#define painted_shore_prepare LANES_NAME(painted_shore_prepare)
bool painted_shore_prepare(PaintedShore *shore, const OceanSettings *s, const WaterPlane *plane,
                           const PipelineContext *context);

#define painted_shore_add LANES_NAME(painted_shore_add)
void painted_shore_add(const PaintedShore *shore, Fragments *fragments, int count, Work *work);
