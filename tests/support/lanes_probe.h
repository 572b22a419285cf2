// Applies one of the vector functions to arrays, at each instruction set's width.
#pragma once

#include "core/simd/isa.h"

typedef enum {
    PROBE_FLOOR,
    PROBE_LOG2,
    PROBE_EXP2,
    PROBE_SIN,
    PROBE_ATAN2,
    PROBE_SRGB_ENCODE,
    PROBE_SRGB_DECODE,
    PROBE_COUNT
} Probe;

// `count` is a multiple of 16. Only PROBE_ATAN2 reads `second`.
typedef void LanesProbe(Probe probe, const float *first, const float *second, float *results,
                        int count);
ISA_DECLARE(LanesProbe, lanes_probe);
