// Making stamps, and finding them in files.
#include "core/sequence/stamp.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/image/png_chunks.h"

static const char key[] = "sonarfx";

Stamp stamp_for_frame(const Selection *selection, int frame) {
    Stamp stamp;
    const char *inputs = selection->scene->fingerprint;
    if (frame == FRAME_AT_TIME)
        snprintf(stamp.text, sizeof stamp.text, "v1 time=%.17g inputs=%s", selection->time, inputs);
    else
        snprintf(stamp.text, sizeof stamp.text, "v1 frame=%d inputs=%s", frame, inputs);
    return stamp;
}

Stamp stamp_for_sheet(const Scene *scene) {
    Stamp stamp;
    snprintf(stamp.text, sizeof stamp.text, "v1 sheet inputs=%s", scene->fingerprint);
    return stamp;
}

PngText stamp_chunk(const Stamp *stamp) {
    return (PngText){key, stamp->text};
}

long stamp_frame(const Stamp *stamp) {
    const char *field = strstr(stamp->text, " frame=");
    return field ? strtol(field + strlen(" frame="), NULL, 10) : -1;
}

// Other programs save JPEG, GIF, WebP, TIFF, OpenEXR and BMP under any name that they are given.
static bool is_other_image(const uint8_t *bytes, size_t size) {
    static const char *const signatures[] = {"\xff\xd8\xff", "GIF8",    "RIFF", "II*",
                                             "MM",           "v/1\x01", "BM"};
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (size > strlen(signatures[i]) && !memcmp(bytes, signatures[i], strlen(signatures[i])))
            return true;
    return false;
}

static void read_text(const PngChunk *chunk, Stamp *stamp) {
    if (chunk->size < sizeof key || memcmp(chunk->data, key, sizeof key) != 0)
        return;
    const size_t length = chunk->size - sizeof key;
    *stamp = (Stamp){0};
    memcpy(stamp->text, chunk->data + sizeof key,
           length < sizeof stamp->text ? length : sizeof stamp->text - 1);
}

StampScan stamp_scan(const uint8_t *bytes, size_t size) {
    enum { HEADER_BYTES = 13 };
    Error ignored;
    PngChunks chunks;
    PngChunk chunk;
    if (!png_chunks_begin(&chunks, bytes, size, &ignored))
        return (StampScan){.is_image = is_other_image(bytes, size)};
    StampScan scan = {.is_png = true};
    if (!png_chunks_next(&chunks, &chunk, &ignored) || !png_chunk_is(&chunk, "IHDR") ||
        chunk.size != HEADER_BYTES)
        return scan;
    scan.width = png_get_uint_32(chunk.data);
    scan.height = png_get_uint_32(chunk.data + 4);
    for (bool has_pixels = false; png_chunks_next(&chunks, &chunk, &ignored);) {
        has_pixels |= png_chunk_is(&chunk, "IDAT");
        if (png_chunk_is(&chunk, "tEXt"))
            read_text(&chunk, &scan.stamp);
        if (png_chunk_is(&chunk, "IEND")) {
            scan.is_image = has_pixels;
            break;
        }
    }
    return scan;
}
