#include "core/exr/layout.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "samples are stored in memory order");

uint64_t exr_checksum(const ExrLayout *layout, const uint64_t *hashes, size_t count) {
    uint64_t seed = XXH3_64bits((const uint32_t[]){layout->width, layout->height}, 8);
    for (int c = 0; c < layout->channel_count; c++) {
        const ExrChannel *channel = &layout->channels[c];
        seed = XXH3_64bits_withSeed(channel->name, strlen(channel->name), seed + channel->half);
    }
    return XXH3_64bits_withSeed(hashes, count * sizeof *hashes, seed);
}

void exr_checksums_print(ExrChecksums checksums, char text[EXR_CHECKSUMS_TEXT_BYTES]) {
    snprintf(text, EXR_CHECKSUMS_TEXT_BYTES, " pixels=%016" PRIx64 " data=%016" PRIx64,
             checksums.pixels, checksums.data);
}

static bool parse_field(const char *text, const char *key, uint64_t *value) {
    const char *found = strstr(text, key);
    if (found)
        *value = strtoull(found + strlen(key), NULL, 16);
    return found != NULL;
}

bool exr_checksums_parse(const char *text, ExrChecksums *checksums) {
    return parse_field(text, " pixels=", &checksums->pixels) &&
           parse_field(text, " data=", &checksums->data);
}
