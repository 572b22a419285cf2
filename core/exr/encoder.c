// The chunks are compressed here, with ISA-L, which is several times as fast as the zlib that
// OpenEXRCore uses. The library then lays out the file around them.
#include "core/exr/encoder.h"

#include <assert.h>
#include <stdlib.h>
#include <xxhash.h>

#include "core/exr/library.h"
#include "core/exr/samples.h"
#include "core/image/adler.h"
#include "core/image/deflate.h"
#include "core/image/row_hashes.h"
#include "core/math/vector.h"

enum { CHUNK_ROWS = 16 }; // as ZIP compression has them
_Static_assert(BAND_ROWS % CHUNK_ROWS == 0, "a band is made of whole chunks");

struct ExrEncoder {
    const ExrLibrary *library;
    ExrLayout layout;                // in the file's order
    int sources[MAX_FLOAT_CHANNELS]; // for each channel, its place in a band
    int chunk_count;
    Bytes *chunks;
    uint64_t *row_hashes, *chunk_hashes;
    Bytes file;
};

static _Thread_local Scratch chunk_memory;

static void sort_channels(ExrEncoder *encoder, const ExrLayout *given) {
    for (int c = 0; c < given->channel_count; c++) {
        int place = 0;
        for (int other = 0; other < given->channel_count; other++)
            place += strcmp(given->channels[other].name, given->channels[c].name) < 0;
        encoder->layout.channels[place] = given->channels[c];
        encoder->sources[place] = c;
    }
}

ExrEncoder *exr_encoder_create(const ExrLayout *layout, Error *error) {
    ExrEncoder *encoder = memory_new(1, sizeof *encoder, error);
    if (!encoder)
        return NULL;
    const int count = divide_up(layout->height, CHUNK_ROWS);
    *encoder = (ExrEncoder){.library = exr_library(error),
                            .layout = *layout,
                            .chunk_count = count,
                            .chunks = memory_new(count, sizeof(Bytes), error),
                            .row_hashes = memory_new(layout->height, sizeof(uint64_t), error),
                            .chunk_hashes = memory_new(count, sizeof(uint64_t), error)};
    sort_channels(encoder, layout);
    if (encoder->library && encoder->chunks && encoder->row_hashes && encoder->chunk_hashes)
        return encoder;
    exr_encoder_free(encoder);
    return NULL;
}

void exr_encoder_free(ExrEncoder *encoder) {
    if (!encoder)
        return;
    for (int i = 0; encoder->chunks && i < encoder->chunk_count; i++)
        free(encoder->chunks[i].items);
    free(encoder->chunks);
    free(encoder->row_hashes);
    free(encoder->chunk_hashes);
    free(encoder->file.items);
    free(encoder);
}

// ---- Chunks

static void pack_row(const ExrEncoder *encoder, const FloatBand *band, int row, uint8_t *to) {
    const size_t width = encoder->layout.width;
    for (int c = 0; c < encoder->layout.channel_count; c++) {
        const FloatRows rows = band->channels[encoder->sources[c]];
        const float *from = rows.first ? rows.first + row * rows.stride : NULL;
        const bool half = encoder->layout.channels[c].half;
        assert(from || half);
        if (half)
            ISA_SELECT(exr_store_halves)(from, width, to);
        else
            memcpy(to, from, width * sizeof(float));
        to += width * (half ? 2 : 4);
    }
}

// A chunk that compression does not shorten is stored as it is; its size tells readers so.
static bool compress_chunk(const uint8_t *rows, size_t size, uint8_t *scratch, Bytes *chunk,
                           Error *error) {
    uint8_t *predicted = scratch, *packed = scratch + size + CACHE_LINE;
    ISA_SELECT(exr_predict)(rows, size, predicted);
    size_t packed_size;
    if (!deflate_blocks(predicted, size, false, packed, &packed_size, error))
        return false;
    const ZlibFrame frame = zlib_frame(ISA_SELECT(adler_of)(predicted, size));
    chunk->count = 0;
    if (packed_size + sizeof frame >= size)
        return bytes_append(chunk, rows, size, error);
    return list_reserve(chunk, packed_size + sizeof frame, error) &&
           bytes_append(chunk, frame.header, sizeof frame.header, error) &&
           bytes_append(chunk, packed, packed_size, error) &&
           bytes_append(chunk, frame.end, sizeof frame.end, error);
}

// From the band's row `first` on.
static bool add_chunk(ExrEncoder *encoder, const FloatBand *band, int first, Error *error) {
    const int top = band->top + first, count = int_min(CHUNK_ROWS, band->rows - first);
    const size_t row_bytes = exr_row_bytes(&encoder->layout), size = count * row_bytes;
    uint8_t *memory = scratch_reserve(
        &chunk_memory, 2 * size + deflate_room(size) + 3 * (size_t)CACHE_LINE, error);
    if (!memory)
        return false;
    uint8_t *rows = memory + CACHE_LINE;
    for (int row = 0; row < count; row++)
        pack_row(encoder, band, first + row, rows + row * row_bytes);
    ISA_SELECT(hash_rows)(row_bytes, &(Band){top, count, rows, row_bytes}, encoder->row_hashes);
    Bytes *chunk = &encoder->chunks[top / CHUNK_ROWS];
    if (!compress_chunk(rows, size, rows + size + CACHE_LINE, chunk, error))
        return false;
    encoder->chunk_hashes[top / CHUNK_ROWS] = XXH3_64bits(chunk->items, chunk->count);
    return true;
}

bool exr_encoder_add_band(ExrEncoder *encoder, const FloatBand *band, Error *error) {
    for (int first = 0; first < band->rows; first += CHUNK_ROWS)
        if (!add_chunk(encoder, band, first, error))
            return false;
    return true;
}

// ---- The file

// The library writes the table of chunks last, into a gap that it left after the header.
static int64_t write_to_memory(exr_const_context_t context, void *user_data, const void *bytes,
                               uint64_t size, uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    ExrEncoder *encoder = user_data;
    Bytes *file = &encoder->file;
    Error ignored;
    if (!list_reserve(file, offset + size, &ignored))
        return -1;
    memcpy(file->items + offset, bytes, size);
    if (offset + size > file->count)
        file->count = offset + size;
    return (int64_t)size;
}

static exr_result_t write_header(const ExrEncoder *encoder, exr_context_t file,
                                 const ExrMetadata *metadata) {
    const ExrLibrary *exr = encoder->library;
    const ExrLayout *layout = &encoder->layout;
    const exr_attr_rational_t fps = {metadata->fps_numerator, metadata->fps_denominator};
    int part;
    exr_result_t result = exr->add_part(file, NULL, EXR_STORAGE_SCANLINE, &part);
    if (!result)
        result = exr->initialize_required_attr_simple(file, part, layout->width, layout->height,
                                                      EXR_COMPRESSION_ZIP);
    for (int c = 0; !result && c < layout->channel_count; c++)
        result = exr->add_channel(file, part, layout->channels[c].name,
                                  layout->channels[c].half ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT,
                                  EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    if (!result)
        result = exr->attr_set_rational(file, part, "framesPerSecond", &fps);
    if (!result)
        result = exr->attr_set_string(file, part, metadata->key, metadata->text);
    return result ? result : exr->write_header(file);
}

static bool lay_out_file(ExrEncoder *encoder, const ExrMetadata *metadata, Error *error) {
    const ExrLibrary *exr = encoder->library;
    exr_context_initializer_t settings = exr_quiet_settings(encoder);
    settings.write_fn = write_to_memory;
    encoder->file.count = 0;
    exr_context_t file = NULL;
    exr_result_t result = exr->start_write(&file, "memory", EXR_WRITE_FILE_DIRECTLY, &settings);
    if (!result)
        result = write_header(encoder, file, metadata);
    for (int i = 0; !result && i < encoder->chunk_count; i++)
        result = exr->write_scanline_chunk(file, 0, i * CHUNK_ROWS, encoder->chunks[i].items,
                                           encoder->chunks[i].count);
    const exr_result_t finished = exr->finish(&file);
    if (result == EXR_ERR_OUT_OF_MEMORY || result == EXR_ERR_WRITE_IO)
        return fail_memory(error);
    return !(result || finished) ||
           fail_system(error, "OpenEXR could not write a picture: %s",
                       exr->get_default_error_message(result ? result : finished));
}

bool exr_encoder_write(ExrEncoder *encoder, ExrMetadata metadata, ByteSink *sink, void *context,
                       Error *error) {
    const ExrLayout *layout = &encoder->layout;
    char checksums[EXR_CHECKSUMS_TEXT_BYTES];
    exr_checksums_print(
        (ExrChecksums){exr_checksum(layout, encoder->row_hashes, layout->height),
                       exr_checksum(layout, encoder->chunk_hashes, encoder->chunk_count)},
        checksums);
    Arena arena = {0};
    metadata.text = arena_format(&arena, error, "%s%s", metadata.text, checksums);
    const bool ok = metadata.text && lay_out_file(encoder, &metadata, error) &&
                    sink(context, encoder->file.items, encoder->file.count, error);
    arena_free(&arena);
    return ok;
}
