#include "tests/support/lanes_probe.h"

#include "core/simd/lanes.h"
#include "core/simd/lanes_math.h"

static Floats apply(Probe probe, Floats first, Floats second) {
    switch (probe) {
    case PROBE_FLOOR:
        return lanes_floor(first);
    case PROBE_LOG2:
        return lanes_log2(first);
    case PROBE_EXP2:
        return lanes_exp2(first);
    case PROBE_SIN:
        return lanes_sin(first);
    case PROBE_ATAN2:
        return lanes_atan2(first, second);
    case PROBE_SRGB_ENCODE:
        return lanes_srgb_encode(first);
    default:
        return lanes_srgb_decode(first);
    }
}

void LANES_NAME(lanes_probe)(Probe probe, const float *first, const float *second, float *results,
                             int count) {
    for (int i = 0; i < count; i += LANES)
        store_floats(results + i, apply(probe, load_floats(first + i), load_floats(second + i)));
}
