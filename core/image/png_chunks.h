// Walks the chunks of a PNG file that is in memory, checking each one's length and CRC.
#pragma once

#include <string.h>

#include "core/base/memory.h"

typedef struct {
    char type[5];        // such as "IDAT"
    const uint8_t *data; // inside the file
    uint32_t size;
} PngChunk;

typedef struct {
    const uint8_t *next, *end;
} PngChunks;

bool png_has_signature(const uint8_t *bytes, size_t size);

// Fails if the signature is not PNG's. Messages do not name the file.
bool png_chunks_begin(PngChunks *chunks, const uint8_t *bytes, size_t size, Error *error);

// Fails if the chunk is cut short or damaged. A whole file yields chunks up to and including IEND,
// where the caller stops.
bool png_chunks_next(PngChunks *chunks, PngChunk *chunk, Error *error);

static inline bool png_chunk_is(const PngChunk *chunk, const char *type) {
    return memcmp(chunk->type, type, 4) == 0;
}
