// Each band becomes one IDAT chunk of deflate blocks that refer to nothing before them. The zlib
// stream's header and its end, with the bands' checksums combined, are chunks of their own.
#include "core/image/png_encoder.h"

#include <assert.h>
#include <stdlib.h>

#include "core/image/adler.h"
#include "core/image/deflate.h"
#include "core/image/png_checksums.h"
#include "core/image/png_container.h"
#include "core/image/png_filter.h"
#include "core/image/row_hashes.h"
#include "core/math/vector.h"
#include "core/os/parallel.h"

struct PngEncoder {
    ImageFormat format;
    int band_count;
    Bytes *chunks;    // the header's, each band's, and the end's
    Adler *checksums; // each band's
    uint64_t *row_hashes;
};

static _Thread_local Scratch band_memory;

PngEncoder *png_encoder_create(ImageFormat format, Error *error) {
    PngEncoder *encoder = memory_new(1, sizeof *encoder, error);
    if (!encoder)
        return NULL;
    const int bands = image_band_count(format);
    *encoder = (PngEncoder){format, bands, memory_new(bands + 2, sizeof(Bytes), error),
                            memory_new(bands, sizeof(Adler), error),
                            memory_new(format.height, sizeof(uint64_t), error)};
    if (encoder->chunks && encoder->checksums && encoder->row_hashes)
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
    free(encoder->row_hashes);
    free(encoder);
}

bool png_encoder_add_band(PngEncoder *encoder, const Band *band, Error *error) {
    assert(band->top % BAND_ROWS == 0);
    assert(band->rows == int_min(BAND_ROWS, encoder->format.height - band->top));
    ISA_SELECT(hash_rows)(image_row_bytes(encoder->format), band, encoder->row_hashes);
    const size_t size = band->rows * png_filtered_row_bytes(encoder->format);
    uint8_t *filtered = scratch_reserve(&band_memory, size + deflate_room(size), error);
    if (!filtered)
        return false;
    const double change_rate = ISA_SELECT(png_filter_band)(encoder->format, band, filtered);
    const int index = band->top / BAND_ROWS;
    encoder->checksums[index] = ISA_SELECT(adler_of)(filtered, size);
    // Flatter bands are quick anyway, and the fixed Huffman code makes noisier ones 10% larger.
    const bool typical = encoder->format.depth == 8 && change_rate > 0.12 && change_rate < 0.7;
    size_t packed_size;
    return deflate_blocks(filtered, size, typical, filtered + size, &packed_size, error) &&
           png_container_idat(&encoder->chunks[1 + index], filtered + size, packed_size, error);
}

bool png_encoder_write(PngEncoder *encoder, PngText text, ByteSink *sink, void *context,
                       Error *error) {
    Adler whole = {0};
    for (int i = 0; i < encoder->band_count; i++)
        whole = adler_join(whole, encoder->checksums[i]);
    const ZlibFrame frame = zlib_frame(whole);
    const int count = encoder->band_count + 2;
    const PngStream stream = {encoder->format, encoder->chunks, count,
                              png_checksum_of_rows(encoder->row_hashes, encoder->format.height)};
    return png_container_idat(&encoder->chunks[0], frame.header, sizeof frame.header, error) &&
           png_container_idat(&encoder->chunks[count - 1], frame.end, sizeof frame.end, error) &&
           png_container_write(&stream, text, sink, context, error);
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
