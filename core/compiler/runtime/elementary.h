// Elementary functions on the whole range of floats, to nearly their last bit. Those of
// lanes_math.h are faster, but made for the narrow ranges of the built-in effects.
//
// Each works in place on `count` vectors, a step at a time for all of them: one vector's steps wait
// for each other, and the CPU cannot look far enough ahead to overlap whole functions.
#pragma once

#include "core/compiler/runtime/lookup_kind.h"
#include "core/simd/lanes_math.h"

// Not inlined, so that generated code stays small.
#define LANES_CALLED static __attribute__((noinline, unused))

typedef double Doubles __attribute__((vector_size(8 * LANES)));

#define FOR_EACH_K UNROLLED for (int k = 0; k < count; k++)

#define FLOAT_INFINITY __builtin_inff()
#define FLOAT_NAN __builtin_nanf("")

LANES_INLINE Mask is_number(Floats x) {
    return at_most(x, x);
}

LANES_INLINE Floats flip_sign(Floats x, Uints top_bit) {
    return (Floats)((Uints)x ^ top_bit);
}

// ---- Sine and cosine

// Below 2^16 half turns, so that their products with the first two parts of pi are exact.
#define NEAR_ANGLE 200000.0f

// Brings the lanes beyond NEAR_ANGLE to within a turn. From 2^50 on, they count as 0.
LANES_CALLED Floats reduce_far_angle(Floats x) {
    const double rounder = 0x1.8p52;
    const Doubles wide = __builtin_convertvector(x, Doubles);
    // The first part of 1 / (2 pi) has 29 bits, so this product is exact too.
    const Doubles coarse = wide * 0x1.45f306dp-3;
    Doubles turns = coarse - (coarse + rounder - rounder) + wide * 0x1.9391054a7f09dp-32;
    turns -= turns + rounder - rounder;
    const Floats reduced = __builtin_convertvector(turns * 0x1.921fb54442d18p2, Floats);
    const Floats far = lanes_select(less(lanes_abs(x), splat(0x1p50f)), reduced, splat(0));
    return lanes_select(less(splat(NEAR_ANGLE), lanes_abs(x)), far, x);
}

// x less so many times the first 19 bits of pi. Nothing is rounded, so both ways give the same.
LANES_INLINE Floats subtract_half_turns(Floats x, Floats half_turns) {
#if LANES > 4
    return X86(fmadd_ps)(half_turns, splat(-411775.0f / 131072), x);
#else
    return x + half_turns * (-201.0f / 64) + half_turns * (-127.0f / 131072);
#endif
}

LANES_INLINE bool has_far_angle(const Floats *x, int count) {
    Floats farthest = splat(NEAR_ANGLE);
    FOR_EACH_K farthest = lanes_max(lanes_abs(x[k]), farthest);
    return __builtin_expect(any(less(splat(NEAR_ANGLE), farthest)), 0);
}

// Takes the nearest multiple of pi off near angles. The top bit of `odd` says whether it is odd.
LANES_INLINE void reduce_angles(Floats *x, Uints *odd, int count) {
    Floats halves[MAX_INTERLEAVE];
    FOR_EACH_K halves[k] = x[k] * 0.318309886f + 0x1.8p23f;
    FOR_EACH_K odd[k] = (Uints)halves[k] << 31;
    FOR_EACH_K halves[k] -= 0x1.8p23f;
    FOR_EACH_K x[k] = subtract_half_turns(x[k], halves[k]);
    FOR_EACH_K x[k] += halves[k] * 1.27951568e-6f;
}

// By Horner's rule. The terms begin with the highest.
LANES_INLINE void polynomials(Floats *sums, const Floats *x, const float *terms, int term_count,
                              int count) {
    FOR_EACH_K sums[k] = splat(terms[0]);
    UNROLLED for (int i = 1; i < term_count; i++) {
        FOR_EACH_K sums[k] = sums[k] * x[k] + terms[i];
    }
}

LANES_INLINE void sines_of_reduced(Floats *x, const Uints *odd, int count) {
    static const float terms[] = {2.60209868e-6f, -0.000198080088f, 0.00833304506f, -0.166666582f};
    Floats squares[MAX_INTERLEAVE], sums[MAX_INTERLEAVE];
    FOR_EACH_K squares[k] = x[k] * x[k];
    FOR_EACH_K x[k] = flip_sign(x[k], odd[k]);
    polynomials(sums, squares, terms, 4, count);
    FOR_EACH_K x[k] += x[k] * squares[k] * sums[k];
}

LANES_INLINE void cosines_of_reduced(Floats *results, const Floats *x, const Uints *odd,
                                     int count) {
    static const float terms[] = {2.31560334e-5f, -0.00138543185f, 0.0416637883f, -0.499999255f, 1};
    Floats squares[MAX_INTERLEAVE];
    FOR_EACH_K squares[k] = x[k] * x[k];
    polynomials(results, squares, terms, 5, count);
    FOR_EACH_K results[k] = flip_sign(results[k], odd[k]);
}

// For near angles. Both have an absolute error below 4e-7 and never leave -1 to 1.
LANES_INLINE void each_sin(Floats *x, int count) {
    Uints odd[MAX_INTERLEAVE];
    reduce_angles(x, odd, count);
    sines_of_reduced(x, odd, count);
}

LANES_INLINE void each_cos(Floats *x, int count) {
    Uints odd[MAX_INTERLEAVE];
    reduce_angles(x, odd, count);
    cosines_of_reduced(x, x, odd, count);
}

// The same bits as those two give. The cosines come after the sines.
LANES_INLINE void each_sin_cos(Floats *x, int count) {
    Uints odd[MAX_INTERLEAVE];
    reduce_angles(x, odd, count);
    cosines_of_reduced(x + count, x, odd, count);
    sines_of_reduced(x, odd, count);
}

// ---- Powers and logarithms

// Relative error 3e-7, and exact for whole numbers. What would be subnormal is 0.
LANES_INLINE void each_exp2(Floats *x, int count) {
    static const float terms[] = {0.00186714588f, 0.00901699718f, 0.0557999387f,
                                  0.240164444f,   0.693151295f,   1};
    Floats wholes[MAX_INTERLEAVE], sums[MAX_INTERLEAVE];
    FOR_EACH_K x[k] = lanes_max(splat(-127), lanes_min(splat(128), x[k]));
    FOR_EACH_K wholes[k] = lanes_floor(x[k]);
    FOR_EACH_K x[k] -= wholes[k];
    polynomials(sums, x, terms, 6, count);
    // A NaN's exponent differs between CPUs, but its fraction makes the product NaN on all.
    FOR_EACH_K x[k] = sums[k] * (Floats)(((Uints)round_to_ints(wholes[k]) + 127) << 23);
}

// Relative error 3e-7, and exact for powers of two. It means nothing below 2^-126.
LANES_INLINE void logarithms(Floats *results, const Floats *x, int count) {
    static const float terms[] = {0.431743294f, 0.576714098f, 0.961798847f, 2.88539004f};
    enum { SQRT_HALF = 0x3f3504f3, MANTISSA = 0x7fffff };
    Floats s[MAX_INTERLEAVE], squares[MAX_INTERLEAVE];
    FOR_EACH_K s[k] = (Floats)((((Uints)x[k] - SQRT_HALF) & MANTISSA) + SQRT_HALF);
    FOR_EACH_K s[k] = (s[k] - 1) / (s[k] + 1);
    FOR_EACH_K squares[k] = s[k] * s[k];
    polynomials(results, squares, terms, 4, count);
    FOR_EACH_K results[k] = to_floats((Ints)((Uints)x[k] - SQRT_HALF) >> 23) + s[k] * results[k];
    FOR_EACH_K results[k] = lanes_select(less(x[k], splat(FLOAT_INFINITY)), results[k], x[k]);
}

LANES_INLINE Mask is_tiny(Floats x) {
    return less(x, splat(0x1p-126f));
}

LANES_INLINE void each_log2(Floats *x, int count) {
    Floats logs[MAX_INTERLEAVE];
    logarithms(logs, x, count);
    FOR_EACH_K x[k] = lanes_select(less(x[k], splat(0)), splat(FLOAT_NAN),
                                   lanes_select(is_tiny(x[k]), splat(-FLOAT_INFINITY), logs[k]));
}

// For pow. All below 0 counts as 0, whose logarithm is finite, so that 0 to the power of 0 is 1.
LANES_INLINE void each_log2_of_base(Floats *x, int count) {
    Floats logs[MAX_INTERLEAVE];
    logarithms(logs, x, count);
    FOR_EACH_K x[k] = lanes_select(is_tiny(x[k]), splat(-0x1p100f), logs[k]);
}

// ---- Angles

// Relative error 5e-7. The origin gives 0. The x coordinates come after the y.
LANES_INLINE void each_atan2(Floats *y, int count) {
    static const float terms[] = {-0.00482240599f, 0.0247336533f, -0.0602026209f, 0.0996844247f,
                                  -0.14041318f,    0.199742123f,  -0.333323926f};
    const Floats *x = y + count;
    Floats t[MAX_INTERLEAVE], squares[MAX_INTERLEAVE], angles[MAX_INTERLEAVE];
    FOR_EACH_K {
        const Floats across = lanes_abs(x[k]), up = lanes_abs(y[k]);
        t[k] = positive(lanes_min(across, up) / lanes_max(across, up));
        squares[k] = t[k] * t[k];
    }
    polynomials(angles, squares, terms, 7, count);
    FOR_EACH_K {
        Floats angle = t[k] + t[k] * squares[k] * angles[k];
        angle = lanes_select(less(lanes_abs(x[k]), lanes_abs(y[k])), 1.57079633f - angle, angle);
        angle = lanes_select(less(x[k], splat(0)), 3.14159265f - angle, angle);
        y[k] = lanes_select(less(y[k], splat(0)), -angle, angle);
    }
}
