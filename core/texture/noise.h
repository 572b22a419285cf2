// Smooth random fields that tile. They are sums of waves in all directions, so unlike noise made on
// a lattice they show no grid.
#pragma once

#include "core/base/memory.h"
#include "core/math/random.h"

// Frequencies are in cycles a tile.
typedef struct {
    double low, high; // waves fade out below `low`, and weaken from there to nothing at `high`
    double stretch;   // features are this many times longer along u than along v
} Spectrum;

enum { NOISE_SIDE = 256 };

// Indexed by [v][u].
typedef struct {
    float at[NOISE_SIDE][NOISE_SIDE];
} NoiseField;

// The values have a mean of 0 and a standard deviation of 1. `high` is at most 32.
void noise_fill(NoiseField *field, Spectrum spectrum, Random *random);

// Fills in how far each point is from the nearest wall between `cells` by `cells` irregular cells,
// in cells. The walls are bent by moving each point by `bend` cells times the two `warp` fields.
void noise_fill_cells(NoiseField *field, int cells, const NoiseField warp[2], float bend,
                      Random *random);
