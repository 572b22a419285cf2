// Turns a band into the filtered rows that PNG compresses.
#pragma once

#include "core/image/image.h"
#include "core/simd/isa.h"

// Of a pixel in the file. Grey is stored only at 16 bits, and without alpha.
static inline size_t png_pixel_bytes(ImageFormat format) {
    const size_t channels = (format.content == IMAGE_GREY_DATA ? 1 : 3) + format.has_alpha;
    return channels * (format.depth / 8);
}

// Of a row in the file, with its filter's byte.
static inline size_t png_filtered_row_bytes(ImageFormat format) {
    return 1 + format.width * png_pixel_bytes(format);
}

// The first row's filter needs no row above. Up to a cache line is written past the last row.
// Returns about what share of the filtered pixels differ from the one before.
typedef double PngFilterBand(ImageFormat format, const Band *band, uint8_t *filtered);
ISA_DECLARE(PngFilterBand, png_filter_band);
