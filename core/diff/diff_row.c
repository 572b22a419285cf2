// Compares pixels, a vector at a time.
#include "core/diff/diff_row.h"

#include "core/image/pixel_lanes.h"
#include "core/math/vector.h"
#include "core/simd/lanes.h"

#define ITSELF(lane) (lane)

typedef uint16_t PixelHalves __attribute__((vector_size(sizeof(Pixels))));
typedef uint64_t DeepPixels __attribute__((vector_size(sizeof(Pixels)))); // 16 bits a sample

// A lane's squares cannot overflow: 4 channels * 255^2 * LIMIT_SIDE / 4 lanes is below 2^30.
typedef struct {
    Pixels squares, differing;
    Octets largest, common_bits;
} Sums;

LANES_INLINE Octets distance(Octets a, Octets b) {
    return octets_max(a, b) - octets_min(a, b);
}

LANES_INLINE Pixels sum_of_squares(PixelHalves bytes) {
    const Pixels squares = (Pixels)(bytes * bytes);
    return (squares & 0xffff) + (squares >> 16);
}

LANES_INLINE void add_pixels(Sums *sums, Octets a, Octets b, Octets tolerance) {
    const Octets apart = distance(a, b);
    sums->squares +=
        sum_of_squares((PixelHalves)apart & 0xff) + sum_of_squares((PixelHalves)apart >> 8);
    sums->differing -= (Pixels)((Pixels)octets_max(apart, tolerance) != (Pixels)tolerance);
    sums->largest = octets_max(sums->largest, apart);
    sums->common_bits &= a & b;
}

DiffStats LANES_NAME(diff_row_8)(const uint8_t *expected, const uint8_t *actual, int count,
                                 int tolerance) {
    const Octets levels = (Octets){0} + (uint8_t)(tolerance / LEVEL);
    Sums sums = {.common_bits = ~(Octets){0}};
    int x = 0;
    for (; x + LANES < count; x += LANES)
        add_pixels(&sums, (Octets)pixels_load(expected + 4 * x),
                   (Octets)pixels_load(actual + 4 * x), levels);
    // Past the end, both pictures are opaque white.
    const Pixels past = (Pixels)((Pixels){EACH_LANE(ITSELF)} >= (uint32_t)(count - x));
    add_pixels(&sums, (Octets)(pixels_load(expected + 4 * x) | past),
               (Octets)(pixels_load(actual + 4 * x) | past), levels);

    DiffStats stats = {.compared = count};
    for (int lane = 0; lane < LANES; lane++) {
        stats.squared_error += (uint64_t)sums.squares[lane] * LEVEL * LEVEL;
        stats.differing += sums.differing[lane];
        for (int c = 0; c < ALPHA; c++)
            stats.color_max = int_max(stats.color_max, sums.largest[4 * lane + c] * LEVEL);
        stats.alpha_max = int_max(stats.alpha_max, sums.largest[4 * lane + ALPHA] * LEVEL);
        stats.translucent |= sums.common_bits[4 * lane + ALPHA] != 0xff;
    }
    return stats;
}

LANES_INLINE PixelHalves halves_max(PixelHalves a, PixelHalves b) {
    return b ^ ((a ^ b) & (PixelHalves)(a > b));
}

// A square of 16 bits fills a word, so two of them are added in 64 bits.
LANES_INLINE DeepPixels sum_of_deep_squares(Pixels samples) {
    const DeepPixels squares = (DeepPixels)(samples * samples);
    return (squares & 0xffffffff) + (squares >> 32);
}

DiffStats LANES_NAME(diff_row_16)(const uint8_t *expected, const uint8_t *actual, int count,
                                  int tolerance) {
    const PixelHalves allowed = (PixelHalves){0} + (uint16_t)tolerance;
    const Pixels pixel_of_lane = (Pixels){EACH_LANE(ITSELF)} / 2;
    DeepPixels squares = {0}, differing = {0};
    PixelHalves largest = {0}, common_bits = ~largest;
    for (int x = 0; x < count; x += LANES / 2) {
        const Pixels past = (Pixels)(pixel_of_lane >= (uint32_t)(count - x));
        const PixelHalves a = (PixelHalves)(pixels_load(expected + 8 * x) | past);
        const PixelHalves b = (PixelHalves)(pixels_load(actual + 8 * x) | past);
        const PixelHalves higher = halves_max(a, b), apart = (higher - a) | (higher - b);
        squares +=
            sum_of_deep_squares((Pixels)apart & 0xffff) + sum_of_deep_squares((Pixels)apart >> 16);
        // Any value but 0 has its top bit set, or its negative has.
        const DeepPixels beyond = (DeepPixels)(apart > allowed);
        differing += (beyond | -beyond) >> 63;
        largest = halves_max(largest, apart);
        common_bits &= a & b;
    }

    DiffStats stats = {.compared = count};
    for (int pixel = 0; pixel < LANES / 2; pixel++) {
        stats.squared_error += squares[pixel];
        stats.differing += differing[pixel];
        for (int c = 0; c < ALPHA; c++)
            stats.color_max = int_max(stats.color_max, largest[4 * pixel + c]);
        stats.alpha_max = int_max(stats.alpha_max, largest[4 * pixel + ALPHA]);
        stats.translucent |= common_bits[4 * pixel + ALPHA] != SAMPLE_MAX;
    }
    return stats;
}

void LANES_NAME(row_distances)(const uint8_t *expected, const uint8_t *actual, int count,
                               int32_t *distances) {
    for (int x = 0; x < count; x += LANES) {
        Octets apart =
            distance((Octets)pixels_load(expected + 4 * x), (Octets)pixels_load(actual + 4 * x));
        apart = octets_max(apart, (Octets)((Pixels)apart >> 16));
        apart = octets_max(apart, (Octets)((Pixels)apart >> 8));
        pixels_store(distances + x, ((Pixels)apart & 0xff) * LEVEL);
    }
}
