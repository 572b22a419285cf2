// Adler-32, zlib's checksum, for a stream whose parts are summed on their own.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/simd/isa.h"

// The sum of the bytes, and the sum of that sum after each byte. All zeros is that of no bytes.
typedef struct {
    uint64_t bytes, sums, length;
} Adler;

static inline Adler adler_join(Adler first, Adler second) {
    enum { MODULUS = 65521 };
    return (Adler){(first.bytes + second.bytes) % MODULUS,
                   (first.sums + second.sums + first.bytes * second.length) % MODULUS,
                   first.length + second.length};
}

// The format counts the bytes' sum from 1.
static inline uint32_t adler_checksum(Adler all) {
    const Adler from_one = adler_join((Adler){.bytes = 1}, all);
    return (uint32_t)(from_one.sums << 16 | from_one.bytes);
}

// On lanes this takes a fraction of the time of ISA-L 2.30's, which was a twentieth of a frame's.
typedef Adler AdlerOf(const uint8_t *bytes, size_t size);
ISA_DECLARE(AdlerOf, adler_of);
