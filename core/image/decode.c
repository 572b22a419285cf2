#include "core/image/decode.h"

#include <stdlib.h>

#include "core/image/png_chunks.h"
#include "core/image/png_general.h"

bool image_decode_png(const uint8_t *bytes, size_t size, Image *image, Error *error) {
    Bytes pixels = {0};
    const bool ok = png_decode_general(bytes, size, &image->format, &pixels, error);
    image->pixels = pixels.items;
    if (!ok)
        image_free(image);
    return ok;
}

bool image_decode(const uint8_t *bytes, size_t size, Image *image, Error *error) {
    if (png_has_signature(bytes, size))
        return image_decode_png(bytes, size, image, error);
    if (size >= 3 && memcmp(bytes, "\xff\xd8\xff", 3) == 0)
        return image_decode_jpeg(bytes, size, image, error);
    *image = (Image){0};
    return fail_input(error, size ? "not a PNG or JPEG file" : "the file is empty");
}
