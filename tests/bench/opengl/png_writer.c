#include "tests/bench/opengl/png_writer.h"

#include <isa-l/igzip_lib.h>
#include <png.h>
#include <stdio.h>
#include <string.h>

static size_t filtered_size(const PngWriter *writer) {
    return (3 * (size_t)writer->width + 1) * writer->height;
}

static size_t packed_room(const PngWriter *writer) {
    return 2 * filtered_size(writer) + ISAL_DEF_MAX_HDR_SIZE;
}

bool png_writer_create(PngWriter *writer, int width, int height, Arena *arena, Error *error) {
    *writer = (PngWriter){.width = width, .height = height};
    writer->rows = arena_new(arena, 2, 3 * (size_t)width, error);
    writer->filtered = arena_new(arena, 1, filtered_size(writer), error);
    writer->packed = arena_new(arena, 1, packed_room(writer), error);
    writer->scratch = arena_new(arena, 1, ISAL_DEF_LVL1_DEFAULT, error);
    return writer->rows && writer->filtered && writer->packed && writer->scratch;
}

static void filter_row(uint8_t *restrict out, uint8_t *restrict rgb, const uint8_t *restrict above,
                       const uint8_t *restrict rgba, size_t width) {
    for (size_t x = 0; x < width; x++)
        for (size_t channel = 0; channel < 3; channel++)
            rgb[3 * x + channel] = rgba[4 * x + channel];
    *out++ = PNG_FILTER_VALUE_UP;
    for (size_t i = 0; i < 3 * width; i++)
        out[i] = rgb[i] - above[i];
}

static void filter(PngWriter *writer, const uint8_t *pixels) {
    const size_t width = writer->width;
    uint8_t *rows[2] = {writer->rows, writer->rows + 3 * width};
    memset(rows[1], 0, 3 * width);
    for (int y = 0; y < writer->height; y++)
        filter_row(writer->filtered + (3 * width + 1) * y, rows[y % 2], rows[1 - y % 2],
                   pixels + 4 * width * (writer->height - 1 - y), width);
}

// The size of the zlib stream, or 0 on failure.
static size_t pack(PngWriter *writer) {
    struct isal_zstream stream;
    isal_deflate_stateless_init(&stream);
    stream.level = 1;
    stream.level_buf = writer->scratch;
    stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream.gzip_flag = IGZIP_ZLIB;
    stream.end_of_stream = 1;
    stream.next_in = writer->filtered;
    stream.avail_in = filtered_size(writer);
    stream.next_out = writer->packed;
    stream.avail_out = packed_room(writer);
    return isal_deflate_stateless(&stream) == COMP_OK ? stream.total_out : 0;
}

bool png_writer_write(PngWriter *writer, const uint8_t *pixels, const char *path, Error *error) {
    filter(writer, pixels);
    const size_t size = pack(writer);
    if (size == 0)
        return fail_system(error, "%s: ISA-L failed", path);
    FILE *file = fopen(path, "wb");
    if (!file)
        return fail_system(error, "%s: %m", path);

    // With no jump buffer set, libpng reports a failure and ends the process.
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, writer->width, writer->height, 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    png_write_info(png, info);
    png_write_chunk(png, (png_const_bytep) "IDAT", writer->packed, size);
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    png_destroy_write_struct(&png, &info);
    return fclose(file) == 0 || fail_system(error, "%s: %m", path);
}
