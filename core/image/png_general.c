#include "core/image/png_general.h"

#include <png.h>
#include <stdlib.h>

#include "core/base/limits.h"
#include "core/image/png_chunks.h"

enum { DEFLATE_BEST_RATIO = 1032 };

typedef struct {
    const uint8_t *bytes;
    size_t size, position;
    bool out_of_memory;
    Error *error;
} Source;

static void on_error(png_structp png, png_const_charp message) {
    const Source *source = png_get_error_ptr(png);
    if (source->out_of_memory)
        (void)fail_memory(source->error);
    else
        error_set(source->error, ERROR_INPUT, "damaged PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static png_voidp allocate(png_structp png, png_alloc_size_t size) {
    void *block = malloc(size);
    if (!block)
        ((Source *)png_get_mem_ptr(png))->out_of_memory = true;
    return block;
}

static void supply_bytes(png_structp png, png_bytep out, size_t size) {
    Source *source = png_get_io_ptr(png);
    if (size > source->size - source->position)
        png_error(png, "the file is cut short");
    memcpy(out, source->bytes + source->position, size);
    source->position += size;
}

static bool read_format(png_structp png, png_infop info, const Source *source,
                        ImageFormat *format) {
    // Only the chunks that decide stored values are parsed, but any chunk's wrong CRC is damage.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_chunk_malloc_max(png, 0);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);

    const int width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (width > LIMIT_SIDE || height > LIMIT_SIDE)
        return fail_input(source->error, "%dx%d pixels, but the limit is %d a side", width, height,
                          LIMIT_SIDE);
    const int depth = png_get_bit_depth(png, info);
    const size_t stored_bits = (size_t)width * height * png_get_channels(png, info) * depth;
    if (stored_bits / 8 / DEFLATE_BEST_RATIO > source->size)
        png_error(png, "the file is cut short");
    const bool has_alpha = (png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA) ||
                           png_get_valid(png, info, PNG_INFO_tRNS);
    *format = (ImageFormat){width, height, depth == 16 ? 16 : 8, has_alpha, IMAGE_COLOR};
    return true;
}

static void read_pixels(png_structp png, png_infop info, ImageFormat format, uint8_t *pixels) {
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    // libpng would only warn of a wrong Adler-32 or of surplus rows.
    png_set_benign_errors(png, 0);
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < format.height; y++)
            png_read_row(png, pixels + y * image_row_bytes(format), NULL);
    png_read_end(png, NULL);
}

static bool read_file(png_structp png, png_infop info, Source *source, ImageFormat *format,
                      Bytes *pixels) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, source, supply_bytes);
    if (!read_format(png, info, source, format) ||
        !list_reserve(pixels, image_bytes(*format) + CACHE_LINE, source->error))
        return false;
    read_pixels(png, info, *format, pixels->items);
    return true;
}

bool png_decode_general(const uint8_t *bytes, size_t size, ImageFormat *format, Bytes *pixels,
                        Error *error) {
    PngChunks chunks;
    if (!png_chunks_begin(&chunks, bytes, size, error))
        return false;
    Source source = {.bytes = bytes, .size = size, .error = error};
    png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &source, on_error, on_warning,
                                               &source, allocate, NULL);
    png_infop info = png_create_info_struct(png);
    const bool ok = info ? read_file(png, info, &source, format, pixels) : fail_memory(error);
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}
