// The fast PNG path against libpng, on files that libpng wrote, and what both do with damage.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <png.h>
#include <stdlib.h>

#include "core/image/decode.h"
#include "core/image/png_decoder.h"
#include "core/image/png_general.h"
#include "core/math/random.h"
#include "core/simd/isa.h"

static Error error;

static void append(png_structp png, png_bytep bytes, size_t size) {
    if (!bytes_append(png_get_io_ptr(png), bytes, size, &error))
        abort();
}

// Each row takes one of `filters` at random. Few distinct values make the Paeth predictor tie.
static Bytes random_file(Random *random, int width, int height, int channels, int depth,
                         int filters) {
    Bytes file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, append, NULL);
    png_set_compression_level(png, (int)(random_bits(random) % 4));
    png_set_compression_buffer_size(png, 6 + random_bits(random) % 900);
    png_set_filter(png, 0, PNG_ALL_FILTERS);
    png_set_IHDR(png, info, width, height, depth,
                 channels == 4 ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, 0, 0, 0);
    png_set_gAMA(png, info, 1);
    png_write_info(png, info);
    const uint8_t mask = random_bits(random) % 2 ? 0xff : 0x83;
    uint8_t row[8 * 128];
    for (int y = 0; y < height; y++) {
        for (int i = 0; i < width * channels * depth / 8; i++)
            row[i] = random_bits(random) & mask;
        int filter = 0;
        while (!(filter & filters))
            filter = PNG_FILTER_NONE << random_bits(random) % PNG_FILTER_VALUE_LAST;
        if (y > 0 && width > 1) // libpng sets its buffers up with the first row
            png_set_filter(png, 0, filter);
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return file;
}

static void check_every_isa(PngDecoder *decoder, const Bytes *file) {
    ImageFormat format;
    Bytes pixels = {0};
    assert_true(png_decode_general(file->items, file->count, &format, &pixels, &error));
    for (Isa isa = 0; isa < ISA_COUNT; isa++) {
        if (!isa_force(isa_name(isa), &error))
            continue;
        assert_true(png_decode_fast(decoder, file->items, file->count));
        assert_int_equal(decoder->image.format.width, format.width);
        assert_int_equal(decoder->image.format.height, format.height);
        assert_int_equal(decoder->image.format.has_alpha, format.has_alpha);
        assert_memory_equal(decoder->image.pixels, pixels.items, image_bytes(format));
        memset(decoder->image.pixels, 0, image_bytes(format));
    }
    free(pixels.items);
}

static void fast_path_gives_libpngs_pixels(void **state) {
    (void)state;
    const int filters[] = {PNG_FILTER_NONE,  PNG_FILTER_SUB,   PNG_FILTER_UP,  PNG_FILTER_AVG,
                           PNG_FILTER_PAETH, PNG_FAST_FILTERS, PNG_ALL_FILTERS};
    Random random = {1};
    PngDecoder decoder = {0};
    for (int i = 0; i < 490; i++) {
        const int width = 1 + i / 7, height = 1 + (int)(random_bits(&random) % 50);
        const Bytes file =
            random_file(&random, width, height, 3 + i % 2, i % 4 < 2 ? 8 : 16, filters[i % 7]);
        check_every_isa(&decoder, &file);
        free(file.items);
    }
    png_decoder_free(&decoder);
}

static void every_cut_and_every_changed_byte_is_refused(void **state) {
    (void)state;
    const Bytes file = random_file(&(Random){2}, 9, 5, 3, 8, PNG_ALL_FILTERS);
    Image image;
    for (size_t i = 0; i < file.count; i++) {
        assert_false(image_decode(file.items, i, "", &image, &error));
        assert_int_equal(error.kind, ERROR_INPUT);
        file.items[i] ^= 4;
        assert_false(image_decode(file.items, file.count, "", &image, &error));
        assert_null(image.pixels);
        file.items[i] ^= 4;
    }
    assert_true(image_decode(file.items, file.count, "", &image, &error));
    image_free(&image);
    free(file.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fast_path_gives_libpngs_pixels),
        cmocka_unit_test(every_cut_and_every_changed_byte_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
