#include "core/image/blit.h"

#include <assert.h>

void image_blit(Image *target, const Image *source, int x, int y) {
    assert(target->format.depth == source->format.depth);
    assert(x >= 0 && x + source->format.width <= target->format.width);
    assert(y >= 0 && y + source->format.height <= target->format.height);
    for (int row = 0; row < source->format.height; row++)
        memcpy(image_pixel(target, x, y + row), image_pixel(source, 0, row),
               image_row_bytes(source->format));
}

void image_blit_clamped(Image *target, const Image *source) {
    image_blit(target, source, 0, 0);
    for (int y = 0; y < source->format.height; y++)
        for (int x = source->format.width; x < target->format.width; x++)
            memcpy(image_pixel(target, x, y), image_pixel(target, x - 1, y),
                   image_pixel_bytes(target->format));
    for (int y = source->format.height; y < target->format.height; y++)
        memcpy(image_pixel(target, 0, y), image_pixel(target, 0, y - 1),
               image_row_bytes(target->format));
}
