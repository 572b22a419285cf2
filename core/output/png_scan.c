#include "core/output/png_scan.h"

#include <libdeflate.h>
#include <png.h>

#include "core/image/png_chunks.h"
#include "core/output/stamp.h"

// Enough for a sheet's longest list of frames.
enum { MAX_STAMP_BYTES = 1 << 20 };

static bool read_header(const PngChunk *chunk, PngScan *scan) {
    enum { HEADER_BYTES = 13 };
    if (!png_chunk_is(chunk, "IHDR") || chunk->size != HEADER_BYTES)
        return false;
    const uint8_t *fields = chunk->data;
    const int depth = fields[8], color_type = fields[9], interlace = fields[12];
    scan->format =
        (ImageFormat){(int)(png_get_uint_32(fields) & PNG_UINT_31_MAX),
                      (int)(png_get_uint_32(fields + 4) & PNG_UINT_31_MAX), depth == 16 ? 16 : 8,
                      color_type == PNG_COLOR_TYPE_RGBA, IMAGE_COLOR};
    const bool grey = color_type == PNG_COLOR_TYPE_GRAY && depth == 16;
    scan->plain =
        (scan->format.has_alpha || color_type == PNG_COLOR_TYPE_RGB || grey) && !interlace;
    scan->data_checksum = png_checksum_of_header(scan->format);
    return true;
}

// Text that does not inflate is left empty.
static bool inflate_text(const uint8_t *data, size_t size, Bytes *text, Error *error) {
    if (!list_reserve(text, MAX_STAMP_BYTES, error))
        return false;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        return fail_memory(error);
    if (libdeflate_zlib_decompress(inflater, data, size, text->items, MAX_STAMP_BYTES,
                                   &text->count) != LIBDEFLATE_SUCCESS)
        text->count = 0;
    libdeflate_free_decompressor(inflater);
    return true;
}

// A program that recompresses a picture may also compress its text, from tEXt into zTXt.
static bool read_stamp(const PngChunk *chunk, Bytes *text, PngScan *scan, Error *error) {
    const bool compressed = png_chunk_is(chunk, "zTXt");
    const size_t start = sizeof STAMP_KEY + compressed; // zTXt has a byte for its method
    if (!(compressed || png_chunk_is(chunk, "tEXt")) || chunk->size < start ||
        memcmp(chunk->data, STAMP_KEY, sizeof STAMP_KEY) != 0)
        return true;
    text->count = 0;
    if (!(compressed ? inflate_text(chunk->data + start, chunk->size - start, text, error)
                     : bytes_append(text, chunk->data + start, chunk->size - start, error)) ||
        !list_append(text, '\0', error))
        return false;
    scan->stamp = (const char *)text->items;
    return true;
}

bool png_scan(const uint8_t *bytes, size_t size, Bytes *text, PngScan *scan, Error *error) {
    enum { ZLIB_HEADER_BYTES = 2 };
    Error ignored;
    PngChunks chunks;
    PngChunk chunk;
    *scan = (PngScan){.stamp = ""};
    if (!png_chunks_begin(&chunks, bytes, size, &ignored) ||
        !png_chunks_next(&chunks, &chunk, &ignored) || !read_header(&chunk, scan))
        return true;
    for (size_t data_chunks = 0; png_chunks_next(&chunks, &chunk, &ignored);) {
        if (png_chunk_is(&chunk, "IEND")) {
            scan->whole = data_chunks > 0;
            break;
        }
        if (png_chunk_is(&chunk, "IDAT")) {
            scan->banded |= data_chunks++ == 0 && chunk.size == ZLIB_HEADER_BYTES;
            scan->data_checksum =
                png_checksum_add_chunk(scan->data_checksum, chunk.data + chunk.size);
        } else if (!read_stamp(&chunk, text, scan, error)) {
            return false;
        }
        scan->plain &= !png_chunk_is(&chunk, "tRNS");
        scan->animated |= png_chunk_is(&chunk, "acTL");
    }
    return true;
}
