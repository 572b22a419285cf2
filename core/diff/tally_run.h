// The comparison of a run of 8-bit pixels, on the vector path.
#pragma once

#include "core/base/isa.h"
#include "core/diff/compare.h"

// `count` is at most LIMIT_SIDE. A cache line may be read past either run.
typedef Tally TallyRun(const uint8_t *expected, const uint8_t *actual, int count, int tolerance);
ISA_DECLARE(TallyRun, tally_run);
