#include "core/image/png_container.h"

#include <assert.h>
#include <isa-l/crc.h>
#include <png.h>
#include <string.h>

#include "core/image/png_checksums.h"

typedef struct {
    ByteSink *sink;
    void *context;
    Error *error;
    bool failed; // and `error` says why
} Output;

bool png_container_idat(Bytes *chunk, const uint8_t *data, size_t size, Error *error) {
    static const uint8_t type[4] = {'I', 'D', 'A', 'T'};
    assert(size <= PNG_UINT_31_MAX);
    if (!list_reserve(chunk, size + 12, error))
        return false;
    chunk->count = size + 12;
    png_save_uint_32(chunk->items, (png_uint_32)size);
    memcpy(chunk->items + 4, type, sizeof type);
    memcpy(chunk->items + 8, data, size);
    png_save_uint_32(chunk->items + 8 + size, crc32_gzip_refl(0, chunk->items + 4, 4 + size));
    return true;
}

static void put_bytes(png_structp png, png_bytep bytes, size_t size) {
    Output *output = png_get_io_ptr(png);
    output->failed = output->failed || !output->sink(output->context, bytes, size, output->error);
}

static void flush_nothing(png_structp png) {
    (void)png;
}

// With a valid format, libpng can only lack memory. It takes that for a mere warning when storing
// text, but a frame without its text is not whole.
static void give_up(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static void write_chunks(png_structp png, png_infop info, const PngStream *stream, PngText text) {
    const ImageFormat format = stream->format;
    const int color_type = (format.content == IMAGE_GREY_DATA ? 0 : PNG_COLOR_MASK_COLOR) |
                           (format.has_alpha ? PNG_COLOR_MASK_ALPHA : 0);
    png_set_IHDR(png, info, format.width, format.height, format.depth, color_type,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (format.content == IMAGE_COLOR)
        png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    const png_text chunk = {.compression = PNG_TEXT_COMPRESSION_NONE,
                            .key = (char *)text.key,
                            .text = (char *)text.text};
    png_set_text(png, info, &chunk, text.key != NULL);
    png_write_info(png, info);
    for (int i = 0; i < stream->chunk_count; i++)
        put_bytes(png, stream->chunks[i].items, stream->chunks[i].count);
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
}

static bool try_to_write(png_structp png, png_infop info, const PngStream *stream,
                         const PngText *text) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    write_chunks(png, info, stream, *text);
    return true;
}

static char *append_checksums(const char *text, const PngStream *stream, Arena *arena,
                              Error *error) {
    PngChecksums checksums = {stream->pixel_checksum, png_checksum_of_header(stream->format)};
    for (const Bytes *chunk = stream->chunks; chunk < stream->chunks + stream->chunk_count; chunk++)
        checksums.data = png_checksum_add_chunk(checksums.data, chunk->items + chunk->count - 4);
    char ending[PNG_CHECKSUMS_TEXT_BYTES];
    png_checksums_print(checksums, ending);
    return arena_format(arena, error, "%s%s", text, ending);
}

bool png_container_write(const PngStream *stream, PngText text, ByteSink *sink, void *context,
                         Error *error) {
    Arena arena = {0};
    if (text.key && !(text.text = append_checksums(text.text, stream, &arena, error)))
        return false;
    Output output = {sink, context, error, false};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, give_up);
    png_infop info = png_create_info_struct(png);
    if (info)
        png_set_write_fn(png, &output, put_bytes, flush_nothing);
    const bool written = info && try_to_write(png, info, stream, &text);
    arena_free(&arena);
    png_destroy_write_struct(&png, &info);
    return written ? !output.failed : fail_memory(error);
}
