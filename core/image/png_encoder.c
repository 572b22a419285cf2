// Each band becomes one IDAT chunk of deflate blocks that refer to nothing before them. The zlib
// stream's header and its end, with the bands' checksums combined, are chunks of their own.
#include "core/image/png_encoder.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/parallel.h"
#include "core/base/vector.h"
#include "core/image/png_container.h"
#include "core/image/png_filter.h"

struct PngEncoder {
    ImageFormat format;
    int band_count;
    Bytes *chunks;       // the header's, each band's, and the end's
    uint32_t *checksums; // each band's Adler-32
};

typedef struct {
    struct isal_zstream stream;
    uint8_t matches[ISAL_DEF_LVL1_EXTRA_LARGE];
    _Alignas(CACHE_LINE) uint8_t buffers[];
} Deflater;

static _Thread_local Scratch deflater_memory;

PngEncoder *png_encoder_create(ImageFormat format, Error *error) {
    PngEncoder *encoder = memory_new(1, sizeof *encoder, error);
    if (!encoder)
        return NULL;
    const int bands = image_band_count(format);
    *encoder = (PngEncoder){format, bands, memory_new(bands + 2, sizeof(Bytes), error),
                            memory_new(bands, sizeof(uint32_t), error)};
    if (encoder->chunks && encoder->checksums)
        return encoder;
    png_encoder_free(encoder);
    return NULL;
}

void png_encoder_free(PngEncoder *encoder) {
    if (!encoder)
        return;
    for (int i = 0; encoder->chunks && i < encoder->band_count + 2; i++)
        free(encoder->chunks[i].items);
    free(encoder->chunks);
    free(encoder->checksums);
    free(encoder);
}

// Returns the compressed size, or 0 on failure. With no history, ISA-L 2.30 hashes the stream's
// address in place of the first bytes, so its output would vary from run to run. The first byte
// therefore goes into a stored block, and serves as the history.
static size_t deflate_band(Deflater *deflater, uint8_t *input, size_t size, uint8_t *output,
                           size_t room) {
    const uint8_t stored[] = {0, 1, 0, 0xfe, 0xff, input[0]};
    memcpy(output, stored, sizeof stored);
    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = deflater->matches;
    stream->level_buf_size = sizeof deflater->matches;
    stream->flush = FULL_FLUSH;
    if (isal_deflate_set_dict(stream, input, 1) != COMP_OK)
        return 0;
    stream->next_in = input + 1;
    stream->avail_in = size - 1;
    stream->next_out = output + sizeof stored;
    stream->avail_out = room - sizeof stored;
    const bool whole =
        isal_deflate(stream) == COMP_OK && stream->avail_in == 0 && stream->avail_out > 0;
    return whole ? room - stream->avail_out : 0;
}

bool png_encoder_add_band(PngEncoder *encoder, const Band *band, Error *error) {
    const size_t size = band->rows * png_filtered_row_bytes(encoder->format);
    const size_t room = size + size / 4 + 1024; // noise grows by a little
    Deflater *deflater = scratch_reserve(&deflater_memory, sizeof *deflater + size + room, error);
    if (!deflater)
        return false;
    uint8_t *filtered = deflater->buffers, *packed = filtered + size;
    ISA_PICK(png_filter_band)(encoder->format, band, filtered);
    const int index = band->top / BAND_ROWS;
    encoder->checksums[index] = isal_adler32(1, filtered, size);
    const size_t packed_size = deflate_band(deflater, filtered, size, packed, room);
    if (packed_size == 0)
        return fail_system(error, "ISA-L could not compress a picture");
    return png_container_idat(&encoder->chunks[1 + index], packed, packed_size, error);
}

// Adler-32 is a, 1 plus the sum of the bytes, and b, the sum of a after each byte. Bytes that come
// before a band raise its a by their sum, and so its b by that for each of its bytes.
static uint32_t whole_checksum(const PngEncoder *encoder) {
    enum { MODULUS = 65521 };
    uint64_t sum = 0, b = 0;
    for (int i = 0; i < encoder->band_count; i++) {
        const int rows = int_min(BAND_ROWS, encoder->format.height - i * BAND_ROWS);
        b = (b + (encoder->checksums[i] >> 16) +
             sum * rows * png_filtered_row_bytes(encoder->format)) %
            MODULUS;
        sum = (sum + (encoder->checksums[i] & 0xffff) + MODULUS - 1) % MODULUS;
    }
    return (uint32_t)(b << 16 | (sum + 1) % MODULUS);
}

bool png_encoder_write(PngEncoder *encoder, PngText text, ByteSink *sink, void *context,
                       Error *error) {
    const uint32_t checksum = whole_checksum(encoder);
    const uint8_t header[] = {0x78, 0x01};       // deflate, with a 32 KiB window
    const uint8_t end[] = {0x03,           0x00, // an empty last block
                           checksum >> 24, checksum >> 16, checksum >> 8, checksum};
    const int count = encoder->band_count + 2;
    return png_container_idat(&encoder->chunks[0], header, sizeof header, error) &&
           png_container_idat(&encoder->chunks[count - 1], end, sizeof end, error) &&
           png_container_write(encoder->format, text, encoder->chunks, count, sink, context, error);
}

typedef struct {
    PngEncoder *encoder;
    const Image *image;
} WholeImage;

static bool add_image_band(void *context, int index, Error *error) {
    const WholeImage *whole = context;
    const Band band = image_band(whole->image, index);
    return png_encoder_add_band(whole->encoder, &band, error);
}

bool png_encode_fast(const Image *image, PngText text, ByteSink *sink, void *context,
                     Error *error) {
    WholeImage whole = {png_encoder_create(image->format, error), image};
    const bool ok = whole.encoder &&
                    parallel_for(image_band_count(image->format), add_image_band, &whole, error) &&
                    png_encoder_write(whole.encoder, text, sink, context, error);
    png_encoder_free(whole.encoder);
    return ok;
}
