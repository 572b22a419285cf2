// Shader arithmetic on lanes. The transcendental functions are minimax polynomials in basic
// operations, so they give the same bits everywhere; their errors are below a 16-bit step.
#pragma once

#include "core/simd/lanes.h"

typedef struct {
    Floats x, y;
} Floats2;

typedef struct {
    Floats x, y, z;
} Floats3;

// NaN gives `low`.
LANES_INLINE Floats lanes_clamp(Floats x, float low, float high) {
    return lanes_min(lanes_max(x, splat(low)), splat(high));
}

LANES_INLINE Floats saturate(Floats x) {
    return lanes_clamp(x, 0, 1);
}

LANES_INLINE Floats positive(Floats x) {
    return lanes_max(x, splat(0));
}

LANES_INLINE Floats fract(Floats x) {
    return x - lanes_floor(x);
}

LANES_INLINE Floats mix(Floats a, Floats b, Floats t) {
    return a + (b - a) * t;
}

// From 0 at t = 0 to 1 at t = 1, and level at both.
LANES_INLINE Floats smooth_step(Floats t) {
    t = saturate(t);
    return t * t * (3 - 2 * t);
}

LANES_INLINE Floats2 add2(Floats2 a, Floats2 b) {
    return (Floats2){a.x + b.x, a.y + b.y};
}

LANES_INLINE Floats length2(Floats x, Floats y) {
    return lanes_sqrt(x * x + y * y);
}

LANES_INLINE Floats length3(Floats3 v) {
    return lanes_sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
}

LANES_INLINE Floats3 splat3(const float v[3]) {
    return (Floats3){splat(v[0]), splat(v[1]), splat(v[2])};
}

LANES_INLINE Floats3 add3(Floats3 a, Floats3 b) {
    return (Floats3){a.x + b.x, a.y + b.y, a.z + b.z};
}

LANES_INLINE Floats3 sub3(Floats3 a, Floats3 b) {
    return (Floats3){a.x - b.x, a.y - b.y, a.z - b.z};
}

LANES_INLINE Floats dot3(Floats3 a, Floats3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

LANES_INLINE Floats3 cross3(Floats3 a, Floats3 b) {
    return (Floats3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

LANES_INLINE Floats3 scale3(Floats3 v, Floats factor) {
    return (Floats3){v.x * factor, v.y * factor, v.z * factor};
}

LANES_INLINE Floats3 normalize3(Floats3 v) {
    return scale3(v, 1 / length3(v));
}

LANES_INLINE Floats dot_uniform(Floats3 v, const float uniform[3]) {
    return v.x * uniform[0] + v.y * uniform[1] + v.z * uniform[2];
}

// The coefficients begin with the constant term. Taking them in pairs halves the chain of
// operations that wait for each other.
LANES_INLINE Floats polynomial(Floats x, const float *coefficients, int count) {
    const Floats square = x * x;
    Floats sum = {0};
    UNROLLED for (int i = (count - 1) & ~1; i >= 0; i -= 2) {
        const Floats pair =
            i + 1 < count ? coefficients[i + 1] * x + coefficients[i] : splat(coefficients[i]);
        sum = i + 2 < count ? sum * square + pair : pair;
    }
    return sum;
}

// Relative error 1.3e-6. Anything below 2^-126, and NaN, counts as 2^-126.
LANES_INLINE Floats lanes_log2(Floats x) {
    static const float terms[] = {1.44269645f,  -0.721363576f, 0.480626765f, -0.35937164f,
                                  0.295699569f, -0.269320276f, 0.171624451f};
    enum { SQRT_HALF = 0x3f3504f3, MANTISSA = 0x7fffff };
    // Splits x into 2^exponent * (1 + t), with 1 + t between sqrt(1/2) and sqrt(2).
    const Ints bits = (Ints)lanes_max(x, splat(0x1p-126f)) - SQRT_HALF;
    const Floats t = (Floats)((bits & MANTISSA) + SQRT_HALF) - 1;
    return to_floats(bits >> 23) + t * polynomial(t, terms, 7);
}

// Relative error 2e-7. x is held within -60 to 60, which keeps products clear of slow subnormals.
LANES_INLINE Floats lanes_exp2(Floats x) {
    static const float terms[] = {
        1, 0.693146978f, 0.240222421f, 0.0555073375f, 0.00967151286f, 0.00132647271f};
    x = lanes_clamp(x, -60, 60);
    const Ints whole = round_to_ints(x);
    const Floats power = polynomial(x - to_floats(whole), terms, 6);
    return (Floats)((Uints)power + ((Uints)whole << 23));
}

LANES_INLINE Floats lanes_pow(Floats base, float exponent) {
    return lanes_exp2(lanes_log2(base) * exponent);
}

// Absolute error 1e-6.
LANES_INLINE Floats lanes_sin(Floats turns) {
    static const float terms[] = {6.28316404f, -41.3371424f, 81.3407684f, -70.9934269f};
    // A triangle wave with the sine's period, zeros and peaks, from -1/4 to 1/4.
    const Floats x = lanes_abs(fract(turns - 0.25f) - 0.5f) - 0.25f;
    return x * polynomial(x * x, terms, 4);
}

// Radians, with an absolute error of 3e-6. The origin gives 0.
LANES_INLINE Floats lanes_atan2(Floats y, Floats x) {
    static const float terms[] = {0.999977219f,  -0.332622826f, 0.193540359f,
                                  -0.116426433f, 0.0526472943f, -0.0117191122f};
    const Floats across = lanes_abs(x), up = lanes_abs(y);
    const Floats slope = positive(lanes_min(across, up) / lanes_max(across, up));
    Floats angle = slope * polynomial(slope * slope, terms, 6);
    angle = lanes_select(less(across, up), 1.57079633f - angle, angle);
    angle = lanes_select(less(x, splat(0)), 3.14159265f - angle, angle);
    return lanes_select(less(y, splat(0)), -angle, angle);
}

LANES_INLINE Floats srgb_from_logarithm(Floats linear, Floats logarithm) {
    const Floats curve = 1.055f * lanes_exp2(logarithm * (1 / 2.4f)) - 0.055f;
    return lanes_select(at_most(linear, splat(0.0031308f)), 12.92f * linear, curve);
}

// Both continue above 1.
LANES_INLINE Floats lanes_srgb_encode(Floats linear) {
    return srgb_from_logarithm(linear, lanes_log2(linear));
}

LANES_INLINE Floats lanes_srgb_decode(Floats encoded) {
    const Floats curve = lanes_pow((encoded + 0.055f) / 1.055f, 2.4f);
    return lanes_select(at_most(encoded, splat(0.04045f)), encoded / 12.92f, curve);
}
