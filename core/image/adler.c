#include "core/image/adler.h"

#include "core/simd/lanes.h"

// A lane's four bytes add up to at most 1020, so over this many vectors its sums fit 32 bits.
enum { MAX_VECTORS = 2048 };

static Adler adler_of_vectors(const uint8_t *bytes, size_t count) {
    Uints totals = {0}, earlier = {0},
          places = {0}; // `places` weighs each byte by its place in its lane
    for (size_t i = 0; i < count; i++) {
        const Uints four = (Uints)load_ints(bytes + i * sizeof four);
        const Ints even = (Ints)(four & 0x00ff00ff), odd = (Ints)(four >> 8 & 0x00ff00ff);
        earlier += totals;
        totals += (Uints)multiply_add_halves(even + odd, splat_int(1 | 1 << 16));
        places += (Uints)(multiply_add_halves(even, splat_int(0 | 2 << 16)) +
                          multiply_add_halves(odd, splat_int(1 | 3 << 16)));
    }
    // A byte counts once for itself and for each byte after it.
    Adler adler = {.length = count * sizeof(Uints)};
    for (int lane = 0; lane < LANES; lane++) {
        adler.bytes += totals[lane];
        adler.sums += sizeof(Uints) * earlier[lane] + (sizeof(Uints) - 4 * lane) * totals[lane] -
                      places[lane];
    }
    return adler;
}

Adler LANES_NAME(adler_of)(const uint8_t *bytes, size_t size) {
    Adler adler = {0};
    while (size - adler.length >= sizeof(Uints)) {
        const size_t left = (size - adler.length) / sizeof(Uints);
        adler = adler_join(
            adler, adler_of_vectors(bytes + adler.length, left < MAX_VECTORS ? left : MAX_VECTORS));
    }
    while (adler.length < size)
        adler = adler_join(adler, (Adler){bytes[adler.length], bytes[adler.length], 1});
    return adler;
}
