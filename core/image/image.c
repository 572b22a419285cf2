#include "core/image/image.h"

#include <stdlib.h>

#include "core/math/vector.h"

bool image_create(Image *image, ImageFormat format, Error *error) {
    *image = (Image){format, memory_aligned(image_bytes(format) + CACHE_LINE, 1, error)};
    return image->pixels != NULL;
}

void image_free(Image *image) {
    free(image->pixels);
    *image = (Image){0};
}

Band image_band(const Image *image, int index) {
    const int top = index * BAND_ROWS;
    const size_t stride = image_row_bytes(image->format);
    return (Band){top, int_min(BAND_ROWS, image->format.height - top), image->pixels + top * stride,
                  stride};
}
