#include "core/image/decode.h"

#include <stdlib.h>

#include "core/image/foreign.h"
#include "core/image/png_chunks.h"
#include "core/image/png_decoder.h"
#include "core/os/file.h"

static bool decode_png(const uint8_t *bytes, size_t size, Image *image, Error *error) {
    PngDecoder decoder = {0};
    const bool ok = png_decode(&decoder, bytes, size, error);
    *image = ok ? decoder.image : (Image){0};
    if (ok)
        decoder.pixels = (Bytes){0}; // they are the image's now
    png_decoder_free(&decoder);
    return ok;
}

bool image_decode(const uint8_t *bytes, size_t size, const char *name, Image *image, Error *error) {
    if (png_has_signature(bytes, size))
        return decode_png(bytes, size, image, error);
    if (size >= 3 && memcmp(bytes, "\xff\xd8\xff", 3) == 0)
        return image_decode_jpeg(bytes, size, image, error);
    *image = (Image){0};
    if (size == 0)
        return fail_input(error, "the file is empty");
    Bytes png = {0};
    const bool ok = check_not_lfs_pointer(bytes, size, error) &&
                    foreign_image_to_png(bytes, size, name, &png, error) &&
                    decode_png(png.items, png.count, image, error);
    free(png.items);
    return ok;
}
