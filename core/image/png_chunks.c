#include "core/image/png_chunks.h"

#include <isa-l/crc.h>
#include <png.h>

enum { SIGNATURE_BYTES = 8, FIELD_BYTES = 4, FRAME_BYTES = 3 * FIELD_BYTES }; // length, type, CRC

bool png_has_signature(const uint8_t *bytes, size_t size) {
    return size >= SIGNATURE_BYTES && png_sig_cmp(bytes, 0, SIGNATURE_BYTES) == 0;
}

bool png_chunks_begin(PngChunks *chunks, const uint8_t *bytes, size_t size, Error *error) {
    if (!png_has_signature(bytes, size))
        return fail_input(error, size ? "not a PNG file" : "the file is empty");
    *chunks = (PngChunks){bytes + SIGNATURE_BYTES, bytes + size};
    return true;
}

bool png_chunks_next(PngChunks *chunks, PngChunk *chunk, Error *error) {
    const size_t left = chunks->end - chunks->next;
    if (left < FRAME_BYTES || png_get_uint_32(chunks->next) > left - FRAME_BYTES)
        return fail_input(error, "damaged PNG: the file is cut short");
    const uint8_t *type = chunks->next + FIELD_BYTES;
    *chunk = (PngChunk){.data = type + FIELD_BYTES, .size = png_get_uint_32(chunks->next)};
    memcpy(chunk->type, type, FIELD_BYTES);
    const uint8_t *crc = chunk->data + chunk->size;
    if (crc32_gzip_refl(0, type, crc - type) != png_get_uint_32(crc))
        return fail_input(error, "damaged PNG: a chunk does not match its CRC");
    chunks->next = crc + FIELD_BYTES;
    return true;
}
