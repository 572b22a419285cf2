// Our PNG decoding against libpng's. Each input is tried in two ways that get past the checksums:
// as a file whose CRCs are put right, and as a size and filtered rows that are made into a file.
#include <isa-l/crc.h>
#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "core/image/png_decoder.h"
#include "core/image/png_filter.h"
#include "core/image/png_general.h"
#include "core/simd/isa.h"

enum { SIGNATURE = 8, CHUNK_FRAME = 12, MAX_PIXELS = 1 << 16 };

static Error error;

static void require(bool condition) {
    if (!condition)
        abort();
}

// ISA-L lets a few faults of form pass that zlib does not, such as an incomplete Huffman code, and
// the pixels still have to match their Adler-32. So only a `sound` file must satisfy both.
static void compare_decoders(const uint8_t *bytes, size_t size, bool sound) {
    ImageFormat format;
    Bytes pixels = {0};
    const bool general = png_decode_general(bytes, size, &format, &pixels, &error);
    for (Isa isa = 0; isa < ISA_COUNT; isa++) {
        PngDecoder decoder = {0};
        if (!isa_force(isa_name(isa), &error))
            continue;
        const bool fast = png_decode_fast(&decoder, bytes, size);
        require(!sound || (fast && general));
        require(!fast || general || strstr(error.message, "IDAT"));
        if (fast && general)
            require(image_bytes(decoder.image.format) == image_bytes(format) &&
                    memcmp(decoder.image.pixels, pixels.items, image_bytes(format)) == 0);
        png_decoder_free(&decoder);
    }
    free(pixels.items);
}

static void repair_crcs(uint8_t *file, size_t size) {
    for (size_t at = SIGNATURE, length; at + CHUNK_FRAME <= size; at += CHUNK_FRAME + length) {
        length = png_get_uint_32(file + at);
        if (length > size - at - CHUNK_FRAME)
            return;
        png_save_uint_32(file + at + 8 + length, crc32_gzip_refl(0, file + at + 4, 4 + length));
    }
}

static void try_as_file(const uint8_t *data, size_t size) {
    if (size < 24 || (uint64_t)png_get_uint_32(data + 16) * png_get_uint_32(data + 20) > MAX_PIXELS)
        return;
    uint8_t *file = memcpy(malloc(size), data, size);
    repair_crcs(file, size);
    compare_decoders(file, size, false);
    free(file);
}

static void add_chunk(Bytes *file, const char *type, const uint8_t *data, size_t size) {
    uint8_t number[4];
    png_save_uint_32(number, size);
    require(bytes_append(file, number, 4, &error) && bytes_append(file, type, 4, &error) &&
            bytes_append(file, data, size, &error) && bytes_append(file, number, 4, &error));
}

// The first bytes give the width, the kind and the length of the IDAT chunks.
static void try_as_rows(const uint8_t *data, size_t size) {
    enum { SETTINGS = 3, MAX_SIZE = 8192 };
    if (size < SETTINGS || size > MAX_SIZE)
        return;
    const ImageFormat format = {.width = 1 + data[0] % 70, .depth = 8, .has_alpha = data[1] & 1};
    const size_t row_bytes = png_filtered_row_bytes(format), rows = (size - SETTINGS) / row_bytes;
    if (rows == 0)
        return;
    uint8_t filtered[MAX_SIZE], stream[2 * MAX_SIZE];
    memcpy(filtered, data + SETTINGS, rows * row_bytes);
    for (size_t row = 0; row < rows; row++)
        filtered[row * row_bytes] %= PNG_FILTER_VALUE_LAST;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(data[1] >> 1 & 1);
    const size_t packed =
        libdeflate_zlib_compress(compressor, filtered, rows * row_bytes, stream, sizeof stream);
    libdeflate_free_compressor(compressor);

    uint8_t header[13] = {[8] = 8, format.has_alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB};
    png_save_uint_32(header, format.width);
    png_save_uint_32(header + 4, rows);
    Bytes file = {0};
    require(bytes_append(&file, "\x89PNG\r\n\x1a\n", SIGNATURE, &error));
    add_chunk(&file, "IHDR", header, sizeof header);
    for (size_t at = 0, step = 1 + data[2]; at < packed; at += step)
        add_chunk(&file, "IDAT", stream + at, packed - at < step ? packed - at : step);
    add_chunk(&file, "IEND", NULL, 0);
    repair_crcs(file.items, file.count);
    compare_decoders(file.items, file.count, true);
    free(file.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_as_file(data, size);
    try_as_rows(data, size);
    return 0;
}
