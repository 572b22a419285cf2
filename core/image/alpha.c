#include "core/image/alpha.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// With constant sizes, the compiler inlines each memcpy.
static inline void copy_color(uint8_t *to, const uint8_t *from, int depth) {
    if (depth == 8)
        memcpy(to, from, 3);
    else
        memcpy(to, from, 6);
}

static inline bool is_clear(const uint8_t *pixel, int depth) {
    return depth == 8 ? pixel[3] == 0 : (pixel[6] | pixel[7]) == 0;
}

// One pass of a Manhattan distance transform: from the top left if `step` is 1, and back if -1. A
// clear pixel takes the colour of whichever visited neighbour is nearer to a visible pixel.
static void sweep(const Image *image, Area area, uint16_t *distances, int step) {
    const int depth = image->format.depth;
    const ptrdiff_t pixel_step = step * (ptrdiff_t)image_pixel_bytes(image->format);
    const ptrdiff_t row_step = step * (ptrdiff_t)image_row_bytes(image->format);
    const int left = step > 0 ? 0 : area.width - 1;
    for (int row = 0; row < area.height; row++) {
        const int y = step > 0 ? row : area.height - 1 - row;
        uint8_t *start = image_pixel(image, area.x + left, area.y + y);
        for (int column = 0; column < area.width; column++) {
            uint8_t *pixel = start + column * pixel_step;
            uint16_t *distance = distances + (y * area.width + left + column * step);
            if (!is_clear(pixel, depth)) {
                *distance = 0;
                continue;
            }
            const int beside = column > 0 ? distance[-step] : UINT16_MAX;
            const int above = row > 0 ? distance[-step * area.width] : UINT16_MAX;
            const int nearest = beside <= above ? beside : above;
            if (nearest + 1 < *distance) {
                *distance = nearest + 1;
                copy_color(pixel, pixel - (beside <= above ? pixel_step : row_step), depth);
            }
        }
    }
}

bool alpha_bleed(Image *image, Area area, Error *error) {
    assert(area.x >= 0 && area.x + area.width <= image->format.width);
    assert(area.y >= 0 && area.y + area.height <= image->format.height);
    const size_t count = (size_t)area.width * area.height;
    uint16_t *distances = memory_aligned(count, sizeof *distances, error);
    if (!distances)
        return false;
    memset(distances, 0xff, count * sizeof *distances);
    sweep(image, area, distances, 1);
    sweep(image, area, distances, -1);
    free(distances);
    return true;
}

void alpha_premultiply(Image *image) {
    const size_t samples = (size_t)4 * image->format.width * image->format.height;
    uint8_t *narrow = image->pixels;
    uint16_t *wide = (uint16_t *)image->pixels;
    const bool is_narrow = image->format.depth == 8;
    for (size_t alpha = 3; alpha < samples; alpha += 4) {
        for (size_t i = alpha - 3; i < alpha; i++) {
            if (is_narrow)
                narrow[i] = (narrow[i] * narrow[alpha] + 127) / 255;
            else
                wide[i] = ((uint32_t)wide[i] * wide[alpha] + 32767) / 65535;
        }
    }
}
