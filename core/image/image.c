#include "core/image/image.h"

#include <assert.h>
#include <stdlib.h>

#include "core/math/vector.h"

bool image_create(Image *image, ImageFormat format, Error *error) {
    assert(format.width > 0 && format.height > 0 && (format.depth == 8 || format.depth == 16));
    *image = (Image){format, memory_aligned(image_bytes(format) + CACHE_LINE, 1, error)};
    return image->pixels != NULL;
}

void image_free(Image *image) {
    free(image->pixels);
    *image = (Image){0};
}

Band image_band(const Image *image, int index) {
    assert(index >= 0 && index < image_band_count(image->format));
    const int top = index * BAND_ROWS;
    const size_t stride = image_row_bytes(image->format);
    return (Band){top, int_min(BAND_ROWS, image->format.height - top), image->pixels + top * stride,
                  stride};
}

// A multiple of 257 has two equal bytes.
bool image_fits_8_bits(const Image *image) {
    const size_t size = image->format.depth == 16 ? image_bytes(image->format) : 0;
    for (size_t i = 0; i < size; i += 2)
        if (image->pixels[i] != image->pixels[i + 1])
            return false;
    return true;
}
