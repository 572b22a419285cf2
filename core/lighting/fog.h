// Exponential-squared fog, as a stage after an effect's fragment function.
#pragma once

#include "core/lighting/environment.h"

// The background's colours at the corners of square cells of the picture, for fog to fade into.
// Below the horizon they are the horizon's.
typedef struct {
    int shift; // a cell has 2^shift pixels a side, and so holds whole blocks
    int columns;
    float (*corners)[3];
} FogGrid;

typedef struct {
    float color[4], density;
    const FogGrid *grid; // in place of the colour, or NULL
} FogUniforms;

// Fades `color` by `eye_depth`, and with a grid by `screen`.
ISA_DECLARE(FragmentFunction, apply_fog);

// NULL is failure.
typedef const FogGrid *FogGridBuild(const Backdrop *backdrop, const View *view, Arena *arena,
                                    Error *error);
ISA_DECLARE(FogGridBuild, fog_grid_build);
