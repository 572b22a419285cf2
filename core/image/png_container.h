// The chunks of a PNG file around its image data, written with libpng.
#pragma once

#include "core/image/image.h"

// A tEXt chunk; a NULL key writes none. The writer appends the picture's PngChecksums to the text.
typedef struct {
    const char *key, *text;
} PngText;

// Sets `chunk`, whose memory is reused, to a whole IDAT chunk of under 2^31 bytes. libpng would
// work out its CRC only as the file is written, on one thread.
bool png_container_idat(Bytes *chunk, const uint8_t *data, size_t size, Error *error);

// A compressed picture.
typedef struct {
    ImageFormat format;
    const Bytes *chunks; // from png_container_idat
    int chunk_count;
    uint64_t pixel_checksum;
} PngStream;

// Gives `sink` the header, the text, the IDAT chunks and the end.
bool png_container_write(const PngStream *stream, PngText text, ByteSink *sink, void *context,
                         Error *error);
