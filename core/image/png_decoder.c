// The fast path: ISA-L inflates a few rows at a time, which are unfiltered while still in cache.
#include "core/image/png_decoder.h"

#include <isa-l/igzip_lib.h>
#include <png.h>
#include <stdlib.h>

#include "core/base/limits.h"
#include "core/image/png_chunks.h"
#include "core/image/png_general.h"
#include "core/image/png_unfilter.h"
#include "core/math/vector.h"

typedef struct {
    PngChunks chunks;
    PngChunk chunk; // the current one
    struct inflate_state inflater;
    Error ignored; // libpng will describe the fault
} Reading;

static bool next_chunk(Reading *reading) {
    return png_chunks_next(&reading->chunks, &reading->chunk, &reading->ignored);
}

// A chunk whose type starts in lower case is ancillary. Of those, only tRNS changes stored values.
static bool is_skippable(const PngChunk *chunk) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return strspn(chunk->type, letters) == 4 && chunk->type[0] >= 'a' &&
           !png_chunk_is(chunk, "tRNS");
}

static bool skip_to(Reading *reading, const char *type) {
    do {
        if (!next_chunk(reading))
            return false;
    } while (is_skippable(&reading->chunk));
    return png_chunk_is(&reading->chunk, type);
}

static bool read_header(Reading *reading, ImageFormat *format) {
    if (!next_chunk(reading) || !png_chunk_is(&reading->chunk, "IHDR") || reading->chunk.size != 13)
        return false;
    const uint8_t *fields = reading->chunk.data;
    const uint32_t width = png_get_uint_32(fields), height = png_get_uint_32(fields + 4);
    const int depth = fields[8], color_type = fields[9];
    const int methods = fields[10] | fields[11] | fields[12]; // compression, filter, interlace
    *format = (ImageFormat){(int)width, (int)height, depth, color_type == PNG_COLOR_TYPE_RGBA,
                            IMAGE_COLOR};
    return width >= 1 && width <= LIMIT_SIDE && height >= 1 && height <= LIMIT_SIDE &&
           (depth == 8 || depth == 16) && (format->has_alpha || color_type == PNG_COLOR_TYPE_RGB) &&
           methods == 0;
}

static void feed_inflater(Reading *reading) {
    reading->inflater.next_in = (uint8_t *)reading->chunk.data;
    reading->inflater.avail_in = reading->chunk.size;
}

// Stops when `out` is full or the stream ends, which includes checking its Adler-32.
static bool inflate_into(Reading *reading, uint8_t *out, size_t size) {
    struct inflate_state *inflater = &reading->inflater;
    inflater->next_out = out;
    inflater->avail_out = size;
    while (isal_inflate(inflater) == ISAL_DECOMP_OK) {
        if (inflater->avail_out == 0 || inflater->block_state == ISAL_BLOCK_FINISH)
            return true;
        if (inflater->avail_in > 0 || !next_chunk(reading) ||
            !png_chunk_is(&reading->chunk, "IDAT"))
            return false;
        feed_inflater(reading);
    }
    return false;
}

static bool inflate_rows(Reading *reading, uint8_t *filtered, int rows, size_t row_bytes) {
    if (!inflate_into(reading, filtered, rows * row_bytes) || reading->inflater.avail_out > 0)
        return false;
    for (int row = 0; row < rows; row++)
        if (filtered[row * row_bytes] >= PNG_FILTER_VALUE_LAST)
            return false;
    return true;
}

static bool read_end(Reading *reading) {
    uint8_t surplus;
    return inflate_into(reading, &surplus, 1) && reading->inflater.avail_out == 1 &&
           skip_to(reading, "IEND") && reading->chunk.size == 0;
}

static bool read_rows(Reading *reading, PngDecoder *decoder, ImageFormat format) {
    const size_t row_bytes = png_filtered_row_bytes(format);
    const size_t scratch_bytes =
        unfilter_planes(format) * unfilter_plane_pixels(format) * sizeof(uint32_t);
    const size_t total = scratch_bytes + UNFILTER_MAX_ROWS * row_bytes + 2 * CACHE_LINE;
    if (!list_reserve(&decoder->scratch, total, &reading->ignored) ||
        !list_reserve(&decoder->pixels, image_bytes(format) + CACHE_LINE, &reading->ignored))
        return false;
    uint32_t *scratch = memset(decoder->scratch.items, 0, total);
    uint8_t *filtered = decoder->scratch.items + scratch_bytes;

    isal_inflate_init(&reading->inflater);
    reading->inflater.crc_flag = ISAL_ZLIB;
    feed_inflater(reading);
    for (int top = 0; top < format.height; top += UNFILTER_MAX_ROWS) {
        const UnfilterJob job = {format, int_min(UNFILTER_MAX_ROWS, format.height - top), filtered,
                                 decoder->pixels.items + top * image_row_bytes(format), scratch};
        if (!inflate_rows(reading, filtered, job.rows, row_bytes))
            return false;
        ISA_SELECT(png_unfilter)(&job);
    }
    return true;
}

bool png_decode_fast(PngDecoder *decoder, const uint8_t *bytes, size_t size) {
    Reading reading;
    ImageFormat *format = &decoder->image.format;
    const bool ok = png_chunks_begin(&reading.chunks, bytes, size, &reading.ignored) &&
                    read_header(&reading, format) && skip_to(&reading, "IDAT") &&
                    read_rows(&reading, decoder, *format) && read_end(&reading);
    decoder->image.pixels = decoder->pixels.items;
    return ok;
}

bool png_decode(PngDecoder *decoder, const uint8_t *bytes, size_t size, Error *error) {
    const bool ok =
        png_decode_fast(decoder, bytes, size) ||
        png_decode_general(bytes, size, &decoder->image.format, &decoder->pixels, error);
    decoder->image.pixels = decoder->pixels.items;
    return ok;
}

void png_decoder_free(PngDecoder *decoder) {
    free(decoder->pixels.items);
    free(decoder->scratch.items);
    *decoder = (PngDecoder){0};
}
