#include "core/image/png_checksums.h"

#include <assert.h>
#include <inttypes.h>
#include <isa-l/crc.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

#include "core/image/row_hashes.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are hashed in memory order");

uint64_t png_checksum_of_rows(const uint64_t *row_hashes, int height) {
    return XXH3_64bits(row_hashes, height * sizeof *row_hashes);
}

// From 8 bits to 16, or from 16 to 8. An 8-bit value is both bytes of its 16-bit equal.
static void convert_row(const uint8_t *row, int depth, size_t samples, uint8_t *converted) {
    for (size_t i = 0; i < samples; i++) {
        if (depth == 8)
            converted[2 * i] = converted[2 * i + 1] = row[i];
        else
            converted[i] = row[2 * i];
    }
}

bool png_checksum_of_image(const Image *image, int depth, uint64_t *checksum, Error *error) {
    assert(depth == 8 || depth == 16);
    ImageFormat format = image->format;
    if (depth == 16 || image_fits_8_bits(image))
        format.depth = depth;
    uint64_t *hashes = memory_new(format.height, sizeof *hashes, error);
    uint8_t *converted = memory_new(image_row_bytes(format), 1, error);
    const bool ok = hashes && converted;
    for (int y = 0; ok && y < format.height; y++) {
        Band row = {.rows = 1, .pixels = image_pixel(image, 0, y)};
        if (format.depth != image->format.depth) {
            convert_row(row.pixels, image->format.depth, (size_t)4 * format.width, converted);
            row.pixels = converted;
        }
        ISA_SELECT(hash_rows)(image_row_bytes(format), &row, hashes + y);
    }
    *checksum = ok ? png_checksum_of_rows(hashes, format.height) : 0;
    free(hashes);
    free(converted);
    return ok;
}

uint32_t png_checksum_of_header(ImageFormat format) {
    const uint32_t fields[] = {format.width, format.height, format.depth, format.has_alpha};
    return crc32_gzip_refl(0, (const uint8_t *)fields, sizeof fields);
}

uint32_t png_checksum_add_chunk(uint32_t checksum, const uint8_t *crc) {
    const uint32_t value = png_get_uint_32(crc);
    return crc32_gzip_refl(checksum, (const uint8_t *)&value, sizeof value);
}

void png_checksums_print(PngChecksums checksums, char text[PNG_CHECKSUMS_TEXT_BYTES]) {
    snprintf(text, PNG_CHECKSUMS_TEXT_BYTES, " pixels=%016" PRIx64 " data=%08" PRIx32,
             checksums.pixels, checksums.data);
}

bool png_checksums_parse(const char *text, PngChecksums *checksums) {
    const char *pixels = strstr(text, " pixels="), *data = strstr(text, " data=");
    if (!pixels || !data)
        return false;
    *checksums = (PngChecksums){strtoull(strchr(pixels, '=') + 1, NULL, 16),
                                (uint32_t)strtoul(strchr(data, '=') + 1, NULL, 16)};
    return true;
}
