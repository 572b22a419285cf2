// Elementary functions on the whole range of floats, to nearly their last bit. Those of
// lanes_math.h are faster, but made for the narrow ranges of the built-in effects.
#pragma once

#include "core/simd/lanes_math.h"

// Not inlined, so that generated code stays small.
#define LANES_CALLED static __attribute__((noinline, unused))

typedef double Doubles __attribute__((vector_size(8 * LANES)));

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

// x less the nearest multiple of pi. The top bit of `odd` says whether that multiple is odd.
LANES_INLINE Floats reduce_angle(Floats x, Uints *odd) {
    if (__builtin_expect(any(less(splat(NEAR_ANGLE), lanes_abs(x))), 0))
        x = reduce_far_angle(x);
    const Floats shifted = x * 0.318309886f + 0x1.8p23f, halves = shifted - 0x1.8p23f;
    *odd = (Uints)shifted << 31;
    return x - halves * (201.0f / 64) - halves * (127.0f / 131072) + halves * 1.27951568e-6f;
}

// Both have an absolute error below 4e-7 and never leave -1 to 1.
LANES_INLINE Floats precise_sin(Floats angle) {
    Uints odd;
    const Floats x = reduce_angle(angle, &odd), x2 = x * x;
    const Floats low = 0.0083330432f * x2 - 0.166666582f;
    const Floats high = 2.60209868e-6f * x2 - 0.000198080088f;
    return flip_sign(x + x * x2 * (high * (x2 * x2) + low), odd);
}

LANES_INLINE Floats precise_cos(Floats angle) {
    Uints odd;
    const Floats x = reduce_angle(angle, &odd), x2 = x * x;
    const Floats low = 0.0416637883f * x2 - 0.499999255f;
    const Floats high = 2.31560334e-5f * x2 - 0.00138543185f;
    return flip_sign(1 + x2 * (high * (x2 * x2) + low), odd);
}

// ---- Powers and logarithms

// Relative error 3e-7, and exact for whole numbers. What would be subnormal is 0.
LANES_INLINE Floats precise_exp2(Floats x) {
    x = lanes_max(splat(-127), lanes_min(splat(128), x));
    // A NaN's exponent differs between CPUs, but its fraction makes the product NaN on all.
    const Floats whole = lanes_floor(x), f = x - whole, f2 = f * f;
    const Floats scale = (Floats)(((Uints)round_to_ints(whole) + 127) << 23);
    const Floats low = 0.693151295f * f + 1, middle = 0.0557999387f * f + 0.240164444f;
    const Floats high = 0.00186714588f * f + 0.00901699718f;
    return ((high * f2 + middle) * f2 + low) * scale;
}

// Relative error 3e-7, and exact for powers of two. All below 2^-126 gives `of_zero`.
LANES_INLINE Floats log2_of_positive(Floats x, Floats of_zero) {
    enum { SQRT_HALF = 0x3f3504f3, MANTISSA = 0x7fffff };
    const Uints bits = (Uints)x - SQRT_HALF;
    const Floats m = (Floats)((bits & MANTISSA) + SQRT_HALF), s = (m - 1) / (m + 1), s2 = s * s;
    const Floats low = 0.961798847f * s2 + 2.88539004f, high = 0.431743294f * s2 + 0.576714098f;
    const Floats sum = to_floats((Ints)bits >> 23) + s * (high * (s2 * s2) + low);
    return lanes_select(less(x, splat(0x1p-126f)), of_zero,
                        lanes_select(less(x, splat(FLOAT_INFINITY)), sum, x));
}

LANES_INLINE Floats precise_log2(Floats x) {
    return log2_of_positive(
        x, lanes_select(less(x, splat(0)), splat(FLOAT_NAN), splat(-FLOAT_INFINITY)));
}

// For pow. The logarithm of 0 is finite, so that 0 to the power of 0 is 1.
LANES_INLINE Floats log2_of_base(Floats x) {
    return log2_of_positive(lanes_abs(x), splat(-0x1p100f));
}

// ---- Angles

// Relative error 5e-7. The origin gives 0.
LANES_INLINE Floats precise_atan2(Floats y, Floats x) {
    static const float terms[] = {-0.333323926f,  0.199742123f,  -0.14041318f,   0.0996844247f,
                                  -0.0602026209f, 0.0247336533f, -0.00482240599f};
    const Floats across = lanes_abs(x), up = lanes_abs(y);
    const Floats t = positive(lanes_min(across, up) / lanes_max(across, up)), t2 = t * t;
    Floats angle = t + t * t2 * polynomial(t2, terms, 7);
    angle = lanes_select(less(across, up), 1.57079633f - angle, angle);
    angle = lanes_select(less(x, splat(0)), 3.14159265f - angle, angle);
    return lanes_select(less(y, splat(0)), -angle, angle);
}
