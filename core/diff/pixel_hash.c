// Feeds a picture to XXH3 at the least depth that holds it.
#include "core/diff/pixel_hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are hashed in memory order");

static void add_narrowed(XXH3_state_t *state, const uint8_t *bytes, size_t size) {
    uint8_t narrowed[4096];
    for (size_t done = 0, count; done < size; done += 2 * count) {
        for (count = 0; count < sizeof narrowed && done + 2 * count < size; count++)
            narrowed[count] = bytes[done + 2 * count];
        XXH3_128bits_update(state, narrowed, count);
    }
}

bool pixel_hash(const Image *image, PixelHash *hash, Error *error) {
    XXH3_state_t *state = XXH3_createState();
    if (!state)
        return fail_memory(error);
    const ImageFormat format = image->format;
    const bool narrow = format.depth == 16 && image_fits_8_bits(image);
    const uint32_t header[] = {format.width, format.height, narrow ? 8 : format.depth};
    XXH3_128bits_reset(state);
    XXH3_128bits_update(state, header, sizeof header);
    if (narrow)
        add_narrowed(state, image->pixels, image_bytes(format));
    else
        XXH3_128bits_update(state, image->pixels, image_bytes(format));
    const XXH128_hash_t sum = XXH3_128bits_digest(state);
    XXH3_freeState(state);
    snprintf(hash->digits, sizeof hash->digits, "%016" PRIx64 "%016" PRIx64, sum.high64, sum.low64);
    return true;
}
