// Undoes PNG's row filters, for RGB and RGBA of 8 or 16 bits.
#pragma once

#include "core/image/png_filter.h"

enum { UNFILTER_MAX_ROWS = 16, UNFILTER_MARGIN = 3 * UNFILTER_MAX_ROWS }; // rows; pixels

typedef struct {
    ImageFormat format;
    int rows; // at most UNFILTER_MAX_ROWS, which only a picture's last call may fall short of
    // As inflated: each row starts with a valid filter type. A cache line may be read past them.
    const uint8_t *filtered;
    uint8_t *pixels;   // of the first of the rows, with a spare cache line after the last
    uint32_t *scratch; // zeroed before a picture's first call; carries the row above to the next
} UnfilterJob;

// Filters never mix the bytes of a pixel, so a 16-bit picture is unfiltered as two planes of four
// bytes a pixel: red and green, then blue and alpha.
static inline int unfilter_planes(ImageFormat format) {
    return format.depth / 8;
}

static inline size_t unfilter_plane_pixels(ImageFormat format) {
    return (size_t)(1 + UNFILTER_MAX_ROWS) * (format.width + 2 * UNFILTER_MARGIN);
}

typedef void PngUnfilter(const UnfilterJob *job);
ISA_DECLARE(PngUnfilter, png_unfilter);
