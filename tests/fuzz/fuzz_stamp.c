// Any bytes as a file that a render would replace: as they are, and with their CRCs put right.
#include <isa-l/crc.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "core/output/png_scan.h"
#include "core/output/stamp.h"

enum { SIGNATURE_BYTES = 8, FRAME_BYTES = 12 };

static void scan(const uint8_t *bytes, size_t size) {
    Error error;
    Bytes text = {0};
    FrameList frames = {0};
    Contents contents = {0};
    PngScan found;
    if (png_scan(bytes, size, &text, &found, &error) &&
        stamp_read(found.stamp, &contents, &frames, &error)) {
        for (size_t i = 1; i < frames.count; i++)
            if (frames.items[i] <= frames.items[i - 1])
                abort();
    }
    free(text.items);
    free(frames.items);
}

static void repair_crcs(uint8_t *bytes, size_t size) {
    for (size_t at = SIGNATURE_BYTES; at + FRAME_BYTES <= size;) {
        const size_t length = png_get_uint_32(bytes + at);
        if (length > size - at - FRAME_BYTES)
            return;
        png_save_uint_32(bytes + at + 8 + length, crc32_gzip_refl(0, bytes + at + 4, length + 4));
        at += length + FRAME_BYTES;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Error error;
    scan(data, size);
    uint8_t *copy = memory_new(size, 1, &error);
    if (copy) {
        repair_crcs(memcpy(copy, data, size), size);
        scan(copy, size);
    }
    free(copy);
    return 0;
}
