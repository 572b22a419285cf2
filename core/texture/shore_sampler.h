// Look-ups in a shore map, for the vectors in a set.
#pragma once

#include "core/simd/batch.h"
#include "core/simd/lanes_math.h"
#include "core/texture/shore_map.h"

// Distances are held to `width`. Returns the vectors in which any is less.
#define sample_shore LANES_NAME(sample_shore)
VectorSet sample_shore(const ShoreMap *map, float width, const Floats2 *at, VectorSet set,
                       Floats *distances);
