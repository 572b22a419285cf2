// Spreading, premultiplying and copying pixels, at either depth.
#include "core/sequence/touch_up.h"

#include <stdlib.h>
#include <string.h>

// Sizes that the compiler can see make plain moves of these.
static inline void copy_color(uint8_t *to, const uint8_t *from, int depth) {
    if (depth == 8)
        memcpy(to, from, 3);
    else
        memcpy(to, from, 6);
}

static inline bool is_clear(const uint8_t *pixel, int depth) {
    return depth == 8 ? pixel[3] == 0 : (pixel[6] | pixel[7]) == 0;
}

// A sweep from one corner, in which a pixel takes over from the two neighbours that came before it.
// One from the top left (`step` 1) and one back (-1) find the nearest by city blocks.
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

bool touch_up_spread(Image *image, Area area, Error *error) {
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

void touch_up_premultiply(Image *image) {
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

void touch_up_paste(Image *target, const Image *source, int x, int y) {
    for (int row = 0; row < source->format.height; row++)
        memcpy(image_pixel(target, x, y + row), image_pixel(source, 0, row),
               image_row_bytes(source->format));
}

void touch_up_extend(Image *target, const Image *source) {
    touch_up_paste(target, source, 0, 0);
    for (int y = 0; y < source->format.height; y++)
        for (int x = source->format.width; x < target->format.width; x++)
            memcpy(image_pixel(target, x, y), image_pixel(target, x - 1, y),
                   image_pixel_bytes(target->format));
    for (int y = source->format.height; y < target->format.height; y++)
        memcpy(image_pixel(target, 0, y), image_pixel(target, 0, y - 1),
               image_row_bytes(target->format));
}
