// Vectors at the instruction set's own width, and the operations that GCC's vector extensions lack.
// A file that includes this is compiled once for each instruction set (see isa.h), and all
// intrinsics are here. Each operation gives the same bits in a lane, whatever the width.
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

// ---- Rows: 16 bytes that belong to one lane, such as a vertex or two texels side by side.
// Loading rows and transposing them is several times faster than the CPU's gather instructions.

typedef int32_t Row __attribute__((vector_size(16), aligned(4), may_alias));

// Transposes 4x4 words within each 16 bytes of the four vectors.
LANES_INLINE void transpose_rows(Ints v[4]) {
#ifdef X86 // left to itself, GCC makes slower shuffles of these
#define ZIP(half, bits, a, b) (Ints) X86(unpack##half##_epi##bits)((X86_INTS)(a), (X86_INTS)(b))
#else
#define ZIP_lo(bits, ...) vzip1q_s##bits(__VA_ARGS__)
#define ZIP_hi(bits, ...) vzip2q_s##bits(__VA_ARGS__)
#define ZIP_32 int32x4_t
#define ZIP_64 int64x2_t
#define ZIP(half, bits, a, b) (Ints) ZIP_##half(bits, (ZIP_##bits)(a), (ZIP_##bits)(b))
#endif
    const Ints a = ZIP(lo, 32, v[0], v[1]), b = ZIP(lo, 32, v[2], v[3]);
    const Ints c = ZIP(hi, 32, v[0], v[1]), d = ZIP(hi, 32, v[2], v[3]);
    v[0] = ZIP(lo, 64, a, b);
    v[1] = ZIP(hi, 64, a, b);
    v[2] = ZIP(lo, 64, c, d);
    v[3] = ZIP(hi, 64, c, d);
}

// Where each lane's row lies, in steps of 4 bytes.
typedef struct {
    _Alignas(Ints) uint32_t steps[LANES];
} RowPlaces;

// For an array whose items are a multiple of 4 bytes.
LANES_INLINE void place_rows(RowPlaces *places, Ints index, size_t item_size) {
    store_ints(places->steps, (Ints)((Uints)index * (uint32_t)(item_size / 4)));
    __asm__("" : "+m"(*places)); // reading them back from memory beats extracting each lane
}

// Keeps the compiler from putting off the loads of a vector until its first use.
#ifdef X86
#define LOAD_HERE(vector) __asm__ volatile("" : "+v"(vector))
#else
#define LOAD_HERE(vector) (void)0
#endif

// The rows of the lanes k, k + 4, and so on: vector k of the four that transpose_rows takes.
LANES_INLINE Ints load_rows(const void *base, const RowPlaces *places, int k) {
#define ROW_OF(lane) (*(const Row *)((const char *)base + (size_t)places->steps[lane] * 4))
#if LANES == 16
    __m512i rows = _mm512_castsi128_si512((__m128i)ROW_OF(k));
    rows = _mm512_inserti32x4(rows, (__m128i)ROW_OF(k + 4), 1);
    rows = _mm512_inserti32x4(rows, (__m128i)ROW_OF(k + 8), 2);
    return (Ints)_mm512_inserti32x4(rows, (__m128i)ROW_OF(k + 12), 3);
#elif LANES == 8
    return (Ints)_mm256_set_m128i((__m128i)ROW_OF(k + 4), (__m128i)ROW_OF(k));
#else
    return ROW_OF(k);
#endif
}

// The same for two rows from each place. Loads are what limits gathering, and AVX-512 needs but
// one.
LANES_INLINE void load_row_pairs(const void *base, const RowPlaces *places, int k, Ints *first,
                                 Ints *second) {
#if LANES == 16
#define PAIR_OF(lane) _mm256_loadu_si256((const void *)&ROW_OF(lane))
    const __m512i low = _mm512_inserti64x4(_mm512_castsi256_si512(PAIR_OF(k)), PAIR_OF(k + 4), 1);
    const __m512i high =
        _mm512_inserti64x4(_mm512_castsi256_si512(PAIR_OF(k + 8)), PAIR_OF(k + 12), 1);
    *first = (Ints)_mm512_shuffle_i32x4(low, high, 0x88);
    *second = (Ints)_mm512_shuffle_i32x4(low, high, 0xdd);
#else
    *first = load_rows(base, places, k);
    *second = load_rows((const Row *)base + 1, places, k);
#endif
}

// From each lane's place on, `count` rows: words[i] gets word i of them. Taking a few lanes at a
// time through all their rows keeps their addresses in registers.
LANES_INLINE void gather_rows(const void *base, const RowPlaces *places, int count, Ints *words) {
    UNROLLED for (int k = 0; k < 4; k++) {
        UNROLLED for (int row = 0; row < count; row += 2) {
            Ints *vectors = &words[4 * row + k];
            if (row + 1 < count)
                load_row_pairs((const Row *)base + row, places, k, &vectors[0], &vectors[4]);
            else
                vectors[0] = load_rows((const Row *)base + row, places, k);
            LOAD_HERE(vectors[0]);
        }
    }
    UNROLLED for (int row = 0; row < count; row++) {
        transpose_rows(words + 4 * row);
    }
}

// In each row, takes the 16-bit values abcdABCD to aAbBcCdD.
LANES_INLINE Ints interleave_halves(Ints rows) {
#if LANES > 4
#define INTERLEAVED_BYTES(i) (0x09080100 + (i) % 4 * 0x02020202)
    return (Ints)X86(shuffle_epi8)((X86_INTS)rows, (X86_INTS)(Ints){EACH_LANE(INTERLEAVED_BYTES)});
#elif defined X86
    return (Ints)_mm_unpacklo_epi16((__m128i)rows, _mm_srli_si128((__m128i)rows, 8));
#else
    return (Ints)vzip1q_s16((int16x8_t)rows, vextq_s16((int16x8_t)rows, (int16x8_t)rows, 4));
#endif
}

// Stores each 16 bytes of a vector `stride` bytes after the ones before.
LANES_INLINE void store_strided(void *to, size_t stride, Ints values) {
#define STORE_PART(part, row) (*(Row *)((char *)to + (part)*stride) = (Row)(row))
#if LANES == 16
    STORE_PART(0, _mm512_castsi512_si128((__m512i)values));
    STORE_PART(1, _mm512_extracti32x4_epi32((__m512i)values, 1));
    STORE_PART(2, _mm512_extracti32x4_epi32((__m512i)values, 2));
    STORE_PART(3, _mm512_extracti32x4_epi32((__m512i)values, 3));
#elif LANES == 8
    STORE_PART(0, _mm256_castsi256_si128((__m256i)values));
    STORE_PART(1, _mm256_extracti128_si256((__m256i)values, 1));
#else
    STORE_PART(0, values);
#endif
}

// The reverse of gather_rows: lane i's row goes to rows[i * stride].
LANES_INLINE void scatter_rows(Row *rows, size_t stride, const Ints words[4]) {
    Ints parts[4] = {words[0], words[1], words[2], words[3]};
    transpose_rows(parts);
    UNROLLED for (int k = 0; k < 4; k++) {
        store_strided(rows + k * stride, 4 * stride * sizeof(Row), parts[k]);
    }
}

// values[index] for each lane, with each index below LANES.
LANES_INLINE Floats lanes_choose(Floats values, Ints index) {
#if LANES == 16
    return _mm512_permutexvar_ps((__m512i)index, values);
#elif LANES == 8
    return _mm256_permutevar8x32_ps(values, (__m256i)index);
#else
    return (Floats){values[index[0]], values[index[1]], values[index[2]], values[index[3]]};
#endif
}

// The float at each lane's place.
LANES_INLINE Floats gather_placed_floats(const float *table, const RowPlaces *places) {
#define GATHERED(i) table[places->steps[i]]
    return (Floats){EACH_LANE(GATHERED)};
}

// table[index] for each lane.
LANES_INLINE Floats gather_floats(const float *table, Ints index) {
    RowPlaces places;
    place_rows(&places, index, sizeof *table);
    return gather_placed_floats(table, &places);
}

// The same; quickest when the indices are close together. LANES entries before
// and after the table must be readable.
LANES_INLINE Floats lanes_look_up(const float *table, Ints index) {
    const int start = index[0] - LANES / 2;
    if (all(uints_less((Uints)(index - start), (Uints)splat_int(LANES))) && LANES > 4)
        return lanes_choose(load_floats(table + start), index - start);
    return gather_floats(table, index);
}

// ---- Bytes

// Stores the first three bytes of each lane, and may write up to a whole vector.
LANES_INLINE void store_three_of_four_bytes(uint8_t *to, Ints values) {
#if LANES > 4
#define PACKED_BYTES(i) (int[]){0x04020100, 0x09080605, 0x0e0d0c0a, 0}[(i) % 4]
#define PACKED_WORDS(i) (((i) + (i) / 3) % LANES)
    const Ints order = {EACH_LANE(PACKED_BYTES)};
    const Ints packed = (Ints)X86(shuffle_epi8)((X86_INTS)values, (X86_INTS)order);
    store_ints(to, LANES_SHUFFLE(packed, packed, PACKED_WORDS));
#else
    UNROLLED for (int i = 0; i < LANES; i++) {
        const int32_t value = values[i];
        memcpy(to + 3 * i, &value, sizeof value);
    }
#endif
}
