#include "core/exr/samples.h"

#include "core/simd/lanes.h"
#include "core/simd/lanes_math.h"

typedef uint16_t Halves __attribute__((vector_size(2 * LANES)));
typedef uint16_t BytePairs __attribute__((vector_size(4 * LANES)));
typedef uint8_t HalfOctets __attribute__((vector_size(2 * LANES)));

LANES_INLINE Halves to_halves(Floats values) {
    enum { DROPPED_BITS = 13, BIAS_CHANGE = (127 - 15) << 23 };
    const Floats size = lanes_min(lanes_abs(values), splat(65504));
    const Ints bits = (Ints)size;
    const Ints to_even = (1 << (DROPPED_BITS - 1)) - 1 + (bits >> DROPPED_BITS & 1);
    const Ints normal = (bits - BIAS_CHANGE + to_even) >> DROPPED_BITS;
    // Beside 0.5, a float's last bit is worth what a subnormal half's is.
    const Ints subnormal = (Ints)(size + 0.5f) - (Ints)splat(0.5f);
    const Ints magnitude = select_ints(less(size, splat(0x1p-14f)), subnormal, normal);
    return __builtin_convertvector(magnitude | ((Ints)values >> 16 & 0x8000), Halves);
}

void LANES_NAME(exr_store_halves)(const float *from, int count, uint8_t *to) {
    const Halves ones = to_halves(splat(1));
    for (int x = 0; x < count; x += LANES, to += sizeof ones) {
        const Halves halves = from ? to_halves(load_floats(from + x)) : ones;
        memcpy(to, &halves, sizeof halves);
    }
}

LANES_INLINE void predict_half(const uint8_t *bytes, size_t size, int shift, uint8_t *to) {
    for (size_t x = 0; x < size; x += sizeof(Ints), to += sizeof(HalfOctets)) {
        const Octets steps = (Octets)load_ints(bytes + x) - (Octets)load_ints(bytes + x - 2) + 128;
        const HalfOctets half = __builtin_convertvector((BytePairs)steps >> shift, HalfOctets);
        memcpy(to, &half, sizeof half);
    }
}

void LANES_NAME(exr_predict)(const uint8_t *bytes, size_t size, uint8_t *predicted) {
    predict_half(bytes, size, 0, predicted);
    predict_half(bytes, size, 8, predicted + size / 2);
    predicted[0] = bytes[0];
    predicted[size / 2] = bytes[1] - bytes[size - 2] + 128;
}
