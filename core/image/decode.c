#include "core/image/decode.h"

#include "core/image/png_chunks.h"
#include "core/image/png_decoder.h"

static bool decode_png(const uint8_t *bytes, size_t size, Image *image, Error *error) {
    PngDecoder decoder = {0};
    const bool ok = png_decode(&decoder, bytes, size, error);
    *image = ok ? decoder.image : (Image){0};
    if (ok)
        decoder.pixels = (Bytes){0}; // they are the image's now
    png_decoder_free(&decoder);
    return ok;
}

bool image_decode(const uint8_t *bytes, size_t size, Image *image, Error *error) {
    if (png_has_signature(bytes, size))
        return decode_png(bytes, size, image, error);
    if (size >= 3 && memcmp(bytes, "\xff\xd8\xff", 3) == 0)
        return image_decode_jpeg(bytes, size, image, error);
    *image = (Image){0};
    return fail_input(error, size ? "not a PNG or JPEG file" : "the file is empty");
}
