// Writing PNG chunks.
#include "core/image/png_file.h"

#include <isa-l/crc.h>
#include <png.h>
#include <stdio.h>
#include <string.h>

bool png_file_chunk(const char *type, const void *data, size_t size, ByteSink *sink, void *context,
                    Error *error) {
    uint8_t head[8], crc[4];
    png_save_uint_32(head, size);
    memcpy(head + 4, type, 4);
    png_save_uint_32(crc, crc32_gzip_refl(crc32_gzip_refl(0, head + 4, 4), data, size));
    return sink(context, head, sizeof head, error) && sink(context, data, size, error) &&
           sink(context, crc, sizeof crc, error);
}

static bool write_text(PngText text, ByteSink *sink, void *context, Error *error) {
    char data[256];
    snprintf(data, sizeof data, "%s %s", text.key, text.text);
    const size_t size = strlen(data);
    data[strlen(text.key)] = '\0';
    return png_file_chunk("tEXt", data, size, sink, context, error);
}

bool png_file_begin(ImageFormat format, PngText text, ByteSink *sink, void *context, Error *error) {
    static const uint8_t intent = PNG_sRGB_INTENT_PERCEPTUAL;
    uint8_t header[13] = {
        [8] = format.depth, [9] = format.has_alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB};
    png_save_uint_32(header, format.width);
    png_save_uint_32(header + 4, format.height);
    return sink(context, "\x89PNG\r\n\x1a\n", 8, error) &&
           png_file_chunk("IHDR", header, sizeof header, sink, context, error) &&
           png_file_chunk("sRGB", &intent, 1, sink, context, error) &&
           (!text.key || write_text(text, sink, context, error));
}
