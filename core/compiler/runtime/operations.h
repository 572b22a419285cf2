// What each operation of operations.def does, for generated code and for the compiler's own
// evaluator alike. None is undefined for any operand. Integers are Uints, so that they wrap. The
// simplest are macros, which C compilers get through much faster than inlined functions.
#pragma once

#include "core/compiler/runtime/elementary.h"
#include "core/simd/block.h"

// NOLINTBEGIN(bugprone-macro-parentheses): no operand has an operator outside parentheses

// ---- Floats

#define op_add(a, b) (a + b)
#define op_subtract(a, b) (a - b)
#define op_multiply(a, b) (a * b)
#define op_divide(a, b) (a / b)
#define op_negate(a) (-a)
#define op_abs(a) ((Floats)((Ints)a & INT32_MAX))
#define op_floor lanes_floor
#define op_sqrt lanes_sqrt
#define op_select lanes_select
#define scalar_select(mask, a, b) (mask ? a : b)

LANES_INLINE Floats near_angle(Floats x) {
    return has_far_angle(&x, 1) ? reduce_far_angle(x) : x;
}

// A function of elementary.h, on one vector.
#define ON_ONE(name, ...)                                                                          \
    ({                                                                                             \
        Floats operands_[] = {__VA_ARGS__};                                                        \
        each_##name(operands_, 1);                                                                 \
        operands_[0];                                                                              \
    })
#define op_sin(a) ON_ONE(sin, near_angle(a))
#define op_cos(a) ON_ONE(cos, near_angle(a))
#define op_exp2(a) ON_ONE(exp2, a)
#define op_log2(a) ON_ONE(log2, a)
#define op_log2_of_base(a) ON_ONE(log2_of_base, a)
#define op_atan2(a, b) ON_ONE(atan2, a, b)

// min and max where the second operand is not NaN.
#define op_at_most_limit lanes_min
#define op_at_least_limit lanes_max

LANES_INLINE Uints sign_bit(Floats x) {
    return (Uints)x & 0x80000000;
}

LANES_INLINE Floats op_truncate(Floats x) {
    return flip_sign(lanes_floor(lanes_abs(x)), sign_bit(x));
}

// Ties go to even.
LANES_INLINE Floats op_round(Floats x) {
    const Floats size = lanes_abs(x);
    return lanes_select(less(size, splat(0x1p23f)),
                        flip_sign(size + 0x1p23f - 0x1p23f, sign_bit(x)), x);
}

// The difference across each row, and down each column, of a quad.
#define LEFT_COLUMN(i) ((i) & ~1)
#define RIGHT_COLUMN(i) ((i) | 1)
#define FIRST_ROW(i) ((i) & ~2)
#define SECOND_ROW(i) ((i) | 2)

LANES_INLINE Floats op_step_x(Floats x) {
    return (Floats)REORDERED(x, RIGHT_COLUMN) - (Floats)REORDERED(x, LEFT_COLUMN);
}

LANES_INLINE Floats op_step_y(Floats x) {
    return (Floats)REORDERED(x, SECOND_ROW) - (Floats)REORDERED(x, FIRST_ROW);
}

// ---- Comparisons and truth values

#define op_less less
#define op_at_most at_most
#define op_int_less(a, b) ints_less((Ints)a, (Ints)b)
#define op_uint_less uints_less
#define op_int_equal(a, b) ints_equal((Ints)a, (Ints)b)
#define op_and(a, b) (a & b)
#define op_or(a, b) (a | b)
#define op_xor(a, b) (a ^ b)
#define op_not(a) ((Mask)~a)

#define scalar_less(a, b) (a < b)
#define scalar_at_most(a, b) (a <= b)
#define scalar_equal(a, b) (a == b)
#define scalar_int_less(a, b) ((int32_t)a < (int32_t)b)
#define scalar_uint_less scalar_less
#define scalar_int_equal scalar_equal
#define scalar_not(a) (!a)

LANES_COMPARE(op_equal, Floats, ==, _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ))

// ---- Conversions

#define op_from_int(a) __builtin_convertvector((Ints)a, Floats)
#define op_from_uint(a) __builtin_convertvector(a, Floats)
#define op_from_bits(a) ((Floats)a)
#define op_to_bits(a) ((Uints)a)
#define scalar_from_int(a) ((float)(int32_t)a)
#define scalar_from_bits(a) ((Pun){.bits = a}.real)
#define scalar_to_bits(a) ((Pun){.real = a}.bits)

typedef union {
    float real;
    uint32_t bits;
} Pun;

// Toward zero. What is too large gives the nearest int that a float holds, and NaN the least.
LANES_INLINE Uints op_to_int(Floats x) {
#ifdef X86 // its conversion gives the least by itself
    return (Uints)X86(cvttps_epi32)(lanes_min(splat(0x1.fffffep30f), x));
#else
    return (Uints) __builtin_convertvector(lanes_clamp(x, -0x1p31f, 0x1.fffffep30f), Ints);
#endif
}

// A negative number goes by way of int.
LANES_INLINE Uints op_to_uint(Floats x) {
    const Mask high = at_most(splat(0x1p31f), x);
    return op_to_int(lanes_select(high, x - 0x1p31f, x)) |
           (Uints)select_ints(high, splat_int(INT32_MIN), splat_int(0));
}

// Takes the low 16 bits.
LANES_INLINE Floats op_from_half(Uints half) {
    const Ints size = (Ints)((half & 0x7fff) << 13);
    const Floats subnormal = to_floats((Ints)(half & 0x3ff)) * 0x1p-24f;
    const Mask finite = ints_less(size, splat_int(31 << 23));
    const Ints normal = size + select_ints(finite, splat_int(112 << 23), splat_int(224 << 23));
    const Mask tiny = ints_less(size, splat_int(1 << 23));
    return flip_sign(lanes_select(tiny, subnormal, (Floats)normal), (half & 0x8000) << 16);
}

// To the nearest, with ties to even.
LANES_INLINE Uints op_to_half(Floats x) {
    const Floats size = lanes_min(lanes_abs(x), splat(65536));
    const Ints bits = (Ints)size;
    const Ints normal = (bits - (112 << 23) + 0xfff + (bits >> 13 & 1)) >> 13;
    const Ints half =
        select_ints(less(size, splat(0x1p-14f)), (Ints)(size + 0.5f) - (Ints)splat(0.5f), normal);
    return (Uints)select_ints(is_number(x), half | (Ints)(sign_bit(x) >> 16), splat_int(0x7e00));
}

// ---- Integers

#define op_int_add op_add
#define op_int_subtract op_subtract
#define op_int_multiply op_multiply
#define op_bit_and op_and
#define op_bit_or op_or
#define op_bit_xor op_xor
#define op_shift_left(a, b) (a << (b & 31))
#define op_shift_right(a, b) (a >> (b & 31))
#define op_shift_signed(a, b) ((Uints)((Ints)a >> (Ints)(b & 31)))
#define op_int_min(a, b) ((Uints)ints_min((Ints)a, (Ints)b))
#define op_int_max(a, b) ((Uints)ints_max((Ints)a, (Ints)b))
#define op_int_select(mask, a, b) ((Uints)lanes_select(mask, (Floats)a, (Floats)b))
#define scalar_shift_signed(a, b) ((uint32_t)((int32_t)a >> (b & 31)))
#define scalar_int_min(a, b) ((int32_t)a < (int32_t)b ? a : b)
#define scalar_int_max(a, b) ((int32_t)a < (int32_t)b ? b : a)
#define scalar_int_select scalar_select

// By a positive constant, which the C compiler turns into a multiplication.
#define op_int_divide_safe(a, b) ((Uints)((Ints)a / (Ints)b))
#define op_uint_divide_safe op_divide
#define scalar_int_divide_safe(a, b) ((uint32_t)((int32_t)a / (int32_t)b))

// Doubles hold these quotients closely enough to truncate them. Dividing by 0 gives all ones.
LANES_INLINE Uints op_int_divide(Uints a, Uints b) {
    const Mask by_zero = ints_equal((Ints)b, splat_int(0));
    const Mask negates = ints_equal((Ints)b, splat_int(-1)); // may overflow
    const Ints divisor = select_ints(by_zero | negates, splat_int(1), (Ints)b);
    const Ints quotient = __builtin_convertvector(__builtin_convertvector((Ints)a, Doubles) /
                                                      __builtin_convertvector(divisor, Doubles),
                                                  Ints);
    return (Uints)select_ints(by_zero, splat_int(-1), select_ints(negates, (Ints)-a, quotient));
}

LANES_INLINE Uints op_uint_divide(Uints a, Uints b) {
    const Mask by_zero = ints_equal((Ints)b, splat_int(0));
    const Uints divisor = (Uints)select_ints(by_zero, splat_int(1), (Ints)b);
    const Uints quotient = __builtin_convertvector(
        __builtin_convertvector(a, Doubles) / __builtin_convertvector(divisor, Doubles), Uints);
    return (Uints)select_ints(by_zero, splat_int(-1), (Ints)quotient);
}

// The upper word of the unsigned product.
LANES_INLINE Uints op_multiply_high(Uints a, Uints b) {
    const Uints a0 = a & 0xffff, a1 = a >> 16, b0 = b & 0xffff, b1 = b >> 16;
    const Uints middle = a1 * b0 + (a0 * b0 >> 16), other = a0 * b1 + (middle & 0xffff);
    return a1 * b1 + (middle >> 16) + (other >> 16);
}

LANES_INLINE Uints op_count_bits(Uints x) {
    x -= x >> 1 & 0x55555555;
    x = (x & 0x33333333) + (x >> 2 & 0x33333333);
    return ((x + (x >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

LANES_INLINE Uints op_reverse_bits(Uints x) {
    x = (x >> 1 & 0x55555555) | (x & 0x55555555) << 1;
    x = (x >> 2 & 0x33333333) | (x & 0x33333333) << 2;
    x = (x >> 4 & 0x0f0f0f0f) | (x & 0x0f0f0f0f) << 4;
    x = (x >> 8 & 0x00ff00ff) | (x & 0x00ff00ff) << 8;
    return x >> 16 | x << 16;
}

// The number of the highest bit that is set, or -1.
LANES_INLINE Uints op_highest_bit(Uints x) {
    UNROLLED for (int shift = 1; shift < 32; shift *= 2) {
        x |= x >> shift;
    }
    return op_count_bits(x) - 1;
}

// ---- Between one lane and all of them

#define spread_int(a) ((a) + (Uints){0})
#define SPREAD_LANE(i) lane_value // as arithmetic could alter a NaN's bits
#define spread_float(a)                                                                            \
    ({                                                                                             \
        const float lane_value = (a);                                                              \
        (Floats){EACH_LANE(SPREAD_LANE)};                                                          \
    })
#define spread_bool(a) ((Mask)((Mask){0} - (int)(a)))
#define first_float(a) (a)[0]
#define first_int(a) (a)[0]
#define first_bool(a) (mask_bits(a) & 1)

// NOLINTEND(bugprone-macro-parentheses)
