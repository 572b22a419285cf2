// A batch is up to MAX_VECTORS vectors that a function takes at once. Such a function is fastest as
// a series of short loops over the batch, whose iterations the CPU can overlap, and with sets of
// vectors in place of branches that it cannot predict.
#pragma once

#include "core/simd/lanes.h"

enum { MAX_VECTORS = 32 };

// Bit i stands for vector i.
typedef uint32_t VectorSet;

LANES_INLINE VectorSet all_vectors(int count) {
    return (VectorSet)((UINT64_C(1) << count) - 1);
}

// The set that holds vector i if any lane of the mask is set, and else nothing.
LANES_INLINE VectorSet vector_if_any(Mask mask, int i) {
    return (VectorSet)any(mask) << i;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH_VECTOR(i, set)                                                                    \
    for (VectorSet i##_left = (set), i; i##_left && (i = __builtin_ctz(i##_left), true);           \
         i##_left &= i##_left - 1)
// NOLINTEND(bugprone-macro-parentheses)
