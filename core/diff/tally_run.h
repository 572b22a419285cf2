// Comparisons of a run of pixels, on the vector path.
#pragma once

#include "core/diff/compare.h"
#include "core/simd/isa.h"

// `count` is at most LIMIT_SIDE. A cache line may be read past either run.
typedef Tally TallyRun(const uint8_t *expected, const uint8_t *actual, int count, int tolerance);
ISA_DECLARE(TallyRun, tally_run_8);
ISA_DECLARE(TallyRun, tally_run_16);

// Each 8-bit pixel's largest difference. A cache line may be written past them too.
typedef void MeasureRun(const uint8_t *expected, const uint8_t *actual, int count,
                        int32_t *distances);
ISA_DECLARE(MeasureRun, measure_run);
