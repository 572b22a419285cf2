// The vector code that turns floats into what ZIP compression deflates. Each function may read and
// write up to a cache line past the end.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/simd/isa.h"

// Rounds to the nearest half, and what is too large for one to the largest. Without `from`, all
// are 1.
typedef void ExrStoreHalves(const float *from, int count, uint8_t *to);
ISA_DECLARE(ExrStoreHalves, exr_store_halves);

// ZIP's predictor: the even bytes and then the odd ones, each less the one before it, plus 128.
// `size` is even. The two bytes before `bytes` are read.
typedef void ExrPredict(const uint8_t *bytes, size_t size, uint8_t *predicted);
ISA_DECLARE(ExrPredict, exr_predict);
