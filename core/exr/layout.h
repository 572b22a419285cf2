// The size and channels of an EXR file, and the checksums that tell whether it still has the pixels
// that were written. Users' files carry those, so neither may ever change.
#pragma once

#include "core/image/image.h"

typedef struct {
    const char *name;
    bool half; // else a 32-bit float
} ExrChannel;

typedef struct {
    int width, height;
    int channel_count;
    ExrChannel channels[MAX_FLOAT_CHANNELS];
} ExrLayout;

// A row of a file has each channel's samples in turn, by the order of their names.
static inline size_t exr_row_bytes(const ExrLayout *layout) {
    size_t bytes = 0;
    for (int c = 0; c < layout->channel_count; c++)
        bytes += (size_t)layout->width * (layout->channels[c].half ? 2 : 4);
    return bytes;
}

// Both are XXH3-64 of a list of XXH3-64 hashes, seeded with a hash of the layout.
typedef struct {
    uint64_t pixels; // of the rows, uncompressed: it survives lossless recompression
    uint64_t data;   // of the chunks' data, as stored: it needs no decoding
} ExrChecksums;

// The layout's channels are in the file's order.
uint64_t exr_checksum(const ExrLayout *layout, const uint64_t *hashes, size_t count);

// As text, they are " pixels=HEX data=HEX".
enum { EXR_CHECKSUMS_TEXT_BYTES = sizeof " pixels= data=" + 16 + 16 };
void exr_checksums_print(ExrChecksums checksums, char text[EXR_CHECKSUMS_TEXT_BYTES]);

// Finds them anywhere in `text`.
bool exr_checksums_parse(const char *text, ExrChecksums *checksums);
