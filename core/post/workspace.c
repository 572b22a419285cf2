#include "core/post/workspace.h"

#include "core/math/vector.h"

static _Thread_local Scratch scratch, pixels;

void *workspace_scratch(size_t size, Error *error) {
    return scratch_reserve(&scratch, size, error);
}

uint8_t *workspace_band(ImageFormat format, int index, Band *band, Error *error) {
    // The extra line is the band's slack, and keeps a tile's rows out of each other's cache sets.
    const size_t stride =
        divide_up(format.width, BAND_ROWS) * BAND_ROWS * image_pixel_bytes(format) + CACHE_LINE;
    uint8_t *rows = scratch_reserve(&pixels, stride * BAND_ROWS, error);
    const int top = index * BAND_ROWS;
    *band = (Band){top, int_min(BAND_ROWS, format.height - top), rows, stride};
    return rows;
}
