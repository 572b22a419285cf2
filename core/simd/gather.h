// Gathers and scatters: loads and stores for which each lane has an address of its own.
#pragma once

#include "core/simd/lanes.h"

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

// ---- Tables of floats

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
