#include "core/exr/reader.h"

#include <assert.h>
#include <stdlib.h>
#include <xxhash.h>

#include "core/base/limits.h"
#include "core/exr/library.h"
#include "core/image/row_hashes.h"

bool exr_has_signature(const uint8_t *bytes, size_t size) {
    return size >= 4 && memcmp(bytes, "v/1\x01", 4) == 0;
}

// ---- The header

static int64_t read_from_memory(exr_const_context_t context, void *user_data, void *to,
                                uint64_t size, uint64_t offset,
                                exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    const ExrReader *reader = user_data;
    if (offset >= reader->size)
        return 0;
    const size_t left = reader->size - offset, count = size < left ? size : left;
    memcpy(to, reader->bytes + offset, count);
    return (int64_t)count;
}

static int64_t size_in_memory(exr_const_context_t context, void *user_data) {
    (void)context;
    return (int64_t)((const ExrReader *)user_data)->size;
}

static bool read_layout(ExrReader *reader) {
    const ExrLibrary *exr = reader->library;
    int parts;
    exr_storage_t storage;
    exr_attr_box2i_t window;
    const exr_attr_chlist_t *channels;
    if (exr->get_count(reader->context, &parts) || parts != 1 ||
        exr->get_storage(reader->context, 0, &storage) || storage != EXR_STORAGE_SCANLINE ||
        exr->get_data_window(reader->context, 0, &window) ||
        exr->get_channels(reader->context, 0, &channels))
        return false;
    if (window.min.x != 0 || window.min.y != 0 || window.max.x >= LIMIT_SIDE ||
        window.max.y >= LIMIT_SIDE || channels->num_channels > MAX_FLOAT_CHANNELS)
        return false;
    reader->layout = (ExrLayout){window.max.x + 1, window.max.y + 1, channels->num_channels, {{0}}};
    for (int c = 0; c < channels->num_channels; c++) {
        const exr_attr_chlist_entry_t *channel = &channels->entries[c];
        if (channel->pixel_type == EXR_PIXEL_UINT || channel->x_sampling != 1 ||
            channel->y_sampling != 1)
            return false;
        reader->layout.channels[c] =
            (ExrChannel){channel->name.str, channel->pixel_type == EXR_PIXEL_HALF};
    }
    return true;
}

bool exr_reader_open(ExrReader *reader, const uint8_t *bytes, size_t size, Error *error) {
    const ExrLibrary *exr = exr_library(error);
    *reader = (ExrReader){.library = exr, .bytes = bytes, .size = size};
    if (!exr)
        return false;
    exr_context_initializer_t settings = exr_quiet_settings(reader);
    settings.read_fn = read_from_memory;
    settings.size_fn = size_in_memory;
    exr_context_t context = NULL;
    const exr_result_t result = exr->start_read(&context, "memory", &settings);
    reader->context = context;
    if (result)
        return result != EXR_ERR_OUT_OF_MEMORY || fail_memory(error);
    exr_compression_t compression;
    reader->has_header = true;
    reader->plain = read_layout(reader);
    reader->zipped =
        !exr->get_compression(context, 0, &compression) && compression == EXR_COMPRESSION_ZIP;
    return true;
}

void exr_reader_close(ExrReader *reader) {
    exr_context_t context = reader->context;
    if (context)
        reader->library->finish(&context);
}

const char *exr_reader_text(const ExrReader *reader, const char *key) {
    const char *text = NULL;
    int32_t length;
    const bool found = reader->has_header &&
                       !reader->library->attr_get_string(reader->context, 0, key, &length, &text);
    return found && text ? text : "";
}

// ---- The chunks

// One for each chunk, or for each row.
typedef struct {
    uint64_t *items;
    size_t count;
} Hashes;

typedef exr_result_t ChunkHasher(const ExrReader *reader, const exr_chunk_info_t *chunk,
                                 Hashes *hashes);

static exr_result_t hash_data(const ExrReader *reader, const exr_chunk_info_t *chunk,
                              Hashes *hashes) {
    hashes->items[hashes->count++] =
        XXH3_64bits(reader->bytes + chunk->data_offset, chunk->packed_size);
    return EXR_ERR_SUCCESS;
}

// The library's last step, which would part the rows into channels, is left out.
static exr_result_t hash_pixels(const ExrReader *reader, const exr_chunk_info_t *chunk,
                                Hashes *hashes) {
    const ExrLibrary *exr = reader->library;
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    exr_result_t result = exr->decoding_initialize(reader->context, 0, chunk, &decoder);
    if (!result)
        result = exr->decoding_choose_default_routines(reader->context, 0, &decoder);
    decoder.unpack_and_convert_fn = NULL;
    if (!result)
        result = exr->decoding_run(reader->context, 0, &decoder);
    if (!result) {
        const size_t row_bytes = exr_row_bytes(&reader->layout);
        const Band rows = {chunk->start_y, chunk->height, decoder.unpacked_buffer, row_bytes};
        ISA_SELECT(hash_rows)(row_bytes, &rows, hashes->items);
        hashes->count += chunk->height;
    }
    exr->decoding_destroy(reader->context, &decoder);
    return result;
}

static bool chunk_is_whole(const ExrReader *reader, const exr_chunk_info_t *chunk, int top) {
    return chunk->start_y == top && chunk->height > 0 &&
           chunk->height <= reader->layout.height - top && chunk->data_offset <= reader->size &&
           chunk->packed_size <= reader->size - chunk->data_offset &&
           chunk->unpacked_size == chunk->height * exr_row_bytes(&reader->layout);
}

static bool sum_chunks(const ExrReader *reader, ChunkHasher *hasher, uint64_t *checksum,
                       Error *error) {
    assert(reader->plain);
    Hashes hashes = {memory_new(reader->layout.height, sizeof(uint64_t), error), 0};
    if (!hashes.items)
        return false;
    exr_result_t result = EXR_ERR_SUCCESS;
    exr_chunk_info_t chunk = {0};
    for (int top = 0; !result && top < reader->layout.height; top += chunk.height) {
        result = reader->library->read_scanline_chunk_info(reader->context, 0, top, &chunk);
        if (!result)
            result = chunk_is_whole(reader, &chunk, top) ? hasher(reader, &chunk, &hashes)
                                                         : EXR_ERR_READ_IO;
    }
    *checksum = exr_checksum(&reader->layout, hashes.items, hashes.count);
    free(hashes.items);
    if (result == EXR_ERR_OUT_OF_MEMORY)
        return fail_memory(error);
    return !result || fail_input(error, "%s", reader->library->get_default_error_message(result));
}

bool exr_reader_data_checksum(const ExrReader *reader, uint64_t *checksum, Error *error) {
    return sum_chunks(reader, hash_data, checksum, error);
}

bool exr_reader_pixel_checksum(const ExrReader *reader, uint64_t *checksum, Error *error) {
    return sum_chunks(reader, hash_pixels, checksum, error);
}
