// 8-bit pictures as video encoders take them: BT.709 Y'CbCr at limited range, with one Cb and Cr
// for each 2x2 pixels, at their centre. All the rows of Y' come first, then those of Cb and Cr by
// turns.
#pragma once

#include "core/image/image.h"
#include "core/simd/isa.h"

// The sides are even.
typedef struct {
    int width, height;
    uint8_t *bytes;
} Nv12;

static inline size_t nv12_size(const Nv12 *picture) {
    return (size_t)picture->width * picture->height / 2 * 3;
}

// Converts a band of a picture that is `width` wide. Where a side is odd, its edge is repeated.
// With `premultiplies`, straight alpha is laid over black.
typedef void Nv12FromBand(const Nv12 *picture, const Band *band, int width, bool premultiplies);
ISA_DECLARE(Nv12FromBand, nv12_from_band);
