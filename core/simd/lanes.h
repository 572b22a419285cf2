// Vectors at the instruction set's own width, and the operations that GCC's vector extensions lack.
// A file that includes this is compiled once for each instruction set (see isa.h). Each
// operation gives the same bits in a lane, whatever the width.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "core/simd/intrinsics.h"

// X86(name) is the intrinsic of that name at this width. Without it, the code is for NEON.
#if defined LANES_AVX512
#define LANES 16
#define LANES_NAME(name) name##_avx512
#define X86(name) _mm512_##name
#define X86_INTS __m512i
#elif defined LANES_AVX2
#define LANES 8
#define LANES_NAME(name) name##_avx2
#define X86(name) _mm256_##name
#define X86_INTS __m256i
#else
#define LANES 4
#define LANES_NAME(name) name##_baseline
#ifdef __x86_64__
#define X86(name) _mm_##name
#define X86_INTS __m128i
#endif
#endif

#define LANES_INLINE static inline __attribute__((always_inline, unused))
#define UNROLLED _Pragma("GCC unroll 16")

typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t Uints __attribute__((vector_size(4 * LANES)));
typedef uint8_t Octets __attribute__((vector_size(4 * LANES))); // four a lane

// A truth value for each lane. Masks combine with &, | and ~.
#if LANES == 16
typedef __mmask16 Mask;
#else
typedef Ints Mask;
#endif

// EACH_LANE(f) is the list f(0), f(1), ...: compilers turn such a list into one shuffle.
#define FOUR_LANES(f, i) f(i), f((i) + 1), f((i) + 2), f((i) + 3)
#if LANES == 16
#define EACH_LANE(f) FOUR_LANES(f, 0), FOUR_LANES(f, 4), FOUR_LANES(f, 8), FOUR_LANES(f, 12)
#elif LANES == 8
#define EACH_LANE(f) FOUR_LANES(f, 0), FOUR_LANES(f, 4)
#else
#define EACH_LANE(f) FOUR_LANES(f, 0)
#endif

// As sources for LANES_SHUFFLE: a's and b's lanes by turns, from their first or second halves.
#define FIRST_HALVES(i) ((i) / 2 + (i) % 2 * LANES)
#define SECOND_HALVES(i) (FIRST_HALVES(i) + LANES / 2)

// Lane i of the result is lane source(i) of the Ints a and b, laid end to end.
#ifdef __clang__
#define LANES_SHUFFLE(a, b, source) __builtin_shufflevector(a, b, EACH_LANE(source))
#else
#define LANES_SHUFFLE(a, b, source) __builtin_shuffle(a, b, (Ints){EACH_LANE(source)})
#endif

// ---- Making, loading and storing

#define LANE_ITSELF(i) (i)
#define LANE_NUMBERS ((Ints){EACH_LANE(LANE_ITSELF)})

LANES_INLINE Floats splat(float value) {
    return value - (Floats){0};
}

LANES_INLINE Ints splat_int(int32_t value) {
    return value + (Ints){0};
}

LANES_INLINE Ints load_ints(const void *from) {
    Ints values;
    memcpy(&values, from, sizeof values);
    return values;
}

LANES_INLINE Floats load_floats(const float *from) {
    return (Floats)load_ints(from);
}

LANES_INLINE void store_ints(void *to, Ints values) {
    memcpy(to, &values, sizeof values);
}

LANES_INLINE void store_floats(float *to, Floats values) {
    store_ints(to, (Ints)values);
}

// ---- Comparing and choosing. A comparison with NaN is false.

#if LANES == 16
#define LANES_COMPARE(name, Type, operator, intrinsic)                                             \
    LANES_INLINE Mask name(Type a, Type b) {                                                       \
        return intrinsic;                                                                          \
    }
#else
#define LANES_COMPARE(name, Type, operator, intrinsic)                                             \
    LANES_INLINE Mask name(Type a, Type b) {                                                       \
        return a operator b;                                                                       \
    }
#endif
LANES_COMPARE(less, Floats, <, _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ))
LANES_COMPARE(at_most, Floats, <=, _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ))
LANES_COMPARE(ints_less, Ints, <, _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b))
LANES_COMPARE(ints_equal, Ints, ==, _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b))
LANES_COMPARE(uints_less, Uints, <, _mm512_cmplt_epu32_mask((__m512i)a, (__m512i)b))

LANES_INLINE Mask is_negative(Ints values) {
    return ints_less(values, (Ints){0});
}

// Bit i is lane i.
LANES_INLINE unsigned mask_bits(Mask mask) {
#if LANES == 16
    return mask;
#elif defined X86
    return X86(movemask_ps)((Floats)mask);
#else
    return vaddvq_s32(mask & (Ints){1, 2, 4, 8});
#endif
}

LANES_INLINE Mask mask_from_bits(unsigned bits) {
#if LANES == 16
    return bits;
#else
    const Ints own = 1 << LANE_NUMBERS;
    return (splat_int(bits) & own) == own;
#endif
}

#define ALL_LANES ints_equal((Ints){0}, (Ints){0})

LANES_INLINE bool any(Mask mask) {
    return mask_bits(mask) != 0;
}

LANES_INLINE bool all(Mask mask) {
    return mask_bits(mask) == (1U << LANES) - 1;
}

// The mask must not be empty.
LANES_INLINE int first_lane(Mask mask) {
    return __builtin_ctz(mask_bits(mask));
}

LANES_INLINE Floats lanes_select(Mask mask, Floats yes, Floats no) {
#if LANES == 16
    return _mm512_mask_blend_ps(mask, no, yes);
#elif LANES == 8
    return _mm256_blendv_ps(no, yes, (Floats)mask);
#else
    return (Floats)((mask & (Ints)yes) | (~mask & (Ints)no));
#endif
}

// The values where the mask is set, and else 0.
LANES_INLINE Floats lanes_keep(Mask mask, Floats values) {
#if LANES == 16
    return _mm512_maskz_mov_ps(mask, values);
#else
    return (Floats)(mask & (Ints)values);
#endif
}

// The sum must not be -0.
LANES_INLINE Floats add_where(Mask mask, Floats sum, Floats values) {
#if LANES == 16
    return _mm512_mask_add_ps(sum, mask, sum, values);
#else
    return sum + lanes_keep(mask, values);
#endif
}

LANES_INLINE Ints select_ints(Mask mask, Ints yes, Ints no) {
    return (Ints)lanes_select(mask, (Floats)yes, (Floats)no);
}

// Sets the masked lanes of a vector in memory.
LANES_INLINE void put(Floats *to, Mask mask, Floats values) {
#if LANES == 16
    _mm512_mask_store_ps(to, mask, values);
#else
    *to = lanes_select(mask, values, *to);
#endif
}

LANES_INLINE void put_ints(Ints *to, Mask mask, Ints values) {
#if LANES == 16
    _mm512_mask_store_epi32(to, mask, (__m512i)values);
#else
    *to = select_ints(mask, values, *to);
#endif
}

// ---- Arithmetic

// These two give b if either is NaN, so a limit as b also removes NaN.
LANES_INLINE Floats lanes_min(Floats a, Floats b) {
#ifdef X86
    return X86(min_ps)(a, b);
#else
    return lanes_select(a < b, a, b);
#endif
}

LANES_INLINE Floats lanes_max(Floats a, Floats b) {
#ifdef X86
    return X86(max_ps)(a, b);
#else
    return lanes_select(a > b, a, b);
#endif
}

LANES_INLINE Ints ints_min(Ints a, Ints b) {
#if LANES > 4
    return (Ints)X86(min_epi32)((X86_INTS)a, (X86_INTS)b);
#else
    return select_ints(a < b, a, b);
#endif
}

LANES_INLINE Ints ints_max(Ints a, Ints b) {
#if LANES > 4
    return (Ints)X86(max_epi32)((X86_INTS)a, (X86_INTS)b);
#else
    return select_ints(a > b, a, b);
#endif
}

LANES_INLINE Uints uints_min(Uints a, Uints b) {
#if LANES > 4
    return (Uints)X86(min_epu32)((X86_INTS)a, (X86_INTS)b);
#else
    return (Uints)select_ints(a < b, (Ints)a, (Ints)b);
#endif
}

// Takes each lane as two signed 16-bit halves.
LANES_INLINE Ints halves_min(Ints a, Ints b) {
#ifdef X86
    return (Ints)X86(min_epi16)((X86_INTS)a, (X86_INTS)b);
#else
    return (Ints)vminq_s16((int16x8_t)a, (int16x8_t)b);
#endif
}

// The low half of each lane from a, and the high half from b.
LANES_INLINE Ints join_halves(Ints a, Ints b) {
#if LANES == 16
    return (Ints)_mm512_mask_blend_epi16(0xaaaaaaaa, (__m512i)a, (__m512i)b);
#elif LANES == 8
    return (Ints)_mm256_blend_epi16((__m256i)a, (__m256i)b, 0xaa);
#else
    return (a & 0xffff) | (b & ~0xffff);
#endif
}

// As select_ints, for each octet by itself. An octet of the mask is all ones or all zeros.
LANES_INLINE Octets select_octets(Octets mask, Octets yes, Octets no) {
#if LANES == 8
    return (Octets)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)mask);
#else
    return (mask & yes) | (~mask & no);
#endif
}

LANES_INLINE Octets octets_min(Octets a, Octets b) {
#ifdef X86
    return (Octets)X86(min_epu8)((X86_INTS)a, (X86_INTS)b);
#else
    return (Octets)vminq_u8((uint8x16_t)a, (uint8x16_t)b);
#endif
}

LANES_INLINE Octets octets_max(Octets a, Octets b) {
#ifdef X86
    return (Octets)X86(max_epu8)((X86_INTS)a, (X86_INTS)b);
#else
    return (Octets)vmaxq_u8((uint8x16_t)a, (uint8x16_t)b);
#endif
}

LANES_INLINE Floats lanes_abs(Floats x) {
    return (Floats)((Ints)x & INT32_MAX);
}

LANES_INLINE Floats lanes_sqrt(Floats x) {
#ifdef X86
    return X86(sqrt_ps)(x);
#else
    return vsqrtq_f32(x);
#endif
}

LANES_INLINE Floats to_floats(Ints x) {
    return __builtin_convertvector(x, Floats);
}

// Ties go to even. Clamp x first: CPUs disagree about NaN and what lies beyond an int32.
LANES_INLINE Ints round_to_ints(Floats x) {
#ifdef X86
    return (Ints)X86(cvtps_epi32)(x);
#else
    return vcvtnq_s32_f32(x);
#endif
}

LANES_INLINE Floats lanes_floor(Floats x) {
#if LANES > 4
    return X86(floor_ps)(x);
#elif defined X86
    const Floats nearest = to_floats(round_to_ints(x));
    const Floats below = nearest - lanes_select(nearest > x, splat(1), splat(0));
    const Floats with_sign = (Floats)((Ints)below | ((Ints)x & INT32_MIN)); // keeps -0
    return lanes_select(lanes_abs(x) < 0x1p23f, with_sign, x);
#else
    return vrndmq_f32(x);
#endif
}

// Takes each lane as two signed 16-bit halves: a.low * b.low + a.high * b.high.
LANES_INLINE Ints multiply_add_halves(Ints a, Ints b) {
#ifdef X86
    return (Ints)X86(madd_epi16)((X86_INTS)a, (X86_INTS)b);
#else
    const int16x8_t a16 = (int16x8_t)a, b16 = (int16x8_t)b;
    return vpaddq_s32(vmull_s16(vget_low_s16(a16), vget_low_s16(b16)), vmull_high_s16(a16, b16));
#endif
}
