// Comparing a row of pixels, or a span of one, with SIMD.
#pragma once

#include "core/diff/diff_stats.h"
#include "core/simd/isa.h"

// `count` is at most LIMIT_SIDE. A cache line may be read past either span.
typedef DiffStats DiffRow(const uint8_t *expected, const uint8_t *actual, int count, int tolerance);
ISA_DECLARE(DiffRow, diff_row_8);
ISA_DECLARE(DiffRow, diff_row_16);

// Each 8-bit pixel's largest difference. A cache line may be written past them too.
typedef void RowDistances(const uint8_t *expected, const uint8_t *actual, int count,
                          int32_t *distances);
ISA_DECLARE(RowDistances, row_distances);
