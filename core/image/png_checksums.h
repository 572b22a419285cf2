// The two checksums that tell whether a PNG still has the pixels that were written. Users' files
// carry them, so neither may ever change. All numbers are hashed little-endian.
#pragma once

#include "core/image/image.h"

typedef struct {
    // XXH3-64 of the rows' XXH3-64 hashes. It survives recompression, but needs decoding.
    uint64_t pixels;
    // CRC-32 of the width, height, depth, has_alpha and each IDAT chunk's CRC, as 32-bit numbers.
    // It costs nothing beyond the CRCs that reading a PNG checks anyway.
    uint32_t data;
} PngChecksums;

// `row_hashes` come from hash_rows().
uint64_t png_checksum_of_rows(const uint64_t *row_hashes, int height);

// The pixel checksum that `image` has at `depth` bits a sample, which may differ from its own. If
// 8 bits cannot hold a 16-bit image exactly, the result is that of the image as it is.
bool png_checksum_of_image(const Image *image, int depth, uint64_t *checksum, Error *error);

uint32_t png_checksum_of_header(ImageFormat format);

// `crc` points at the four bytes that end an IDAT chunk.
uint32_t png_checksum_add_chunk(uint32_t checksum, const uint8_t *crc);

// As text, they are " pixels=HEX data=HEX".
enum { PNG_CHECKSUMS_TEXT_BYTES = sizeof " pixels= data=" + 16 + 8 };
void png_checksums_print(PngChecksums checksums, char text[PNG_CHECKSUMS_TEXT_BYTES]);

// Finds them anywhere in `text`.
bool png_checksums_parse(const char *text, PngChecksums *checksums);
