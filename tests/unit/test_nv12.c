// Y'CbCr, against BT.709's formulas in double precision.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "core/image/nv12.h"
#include "core/math/random.h"
#include "core/math/vector.h"

enum { WIDTH = 149, HEIGHT = 37 };

static Vec3 expected_at(const Image *image, int x, int y, bool premultiplies) {
    const uint8_t *pixel = image_pixel(image, int_min(x, WIDTH - 1), int_min(y, HEIGHT - 1));
    double rgb[3];
    for (int c = 0; c < 3; c++)
        rgb[c] = (premultiplies ? round(pixel[c] * pixel[3] / 255.0) : pixel[c]) / 255;
    const double luma = 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
    return (Vec3){16 + 219 * luma, 128 + 224 * (rgb[2] - luma) / 1.8556,
                  128 + 224 * (rgb[0] - luma) / 1.5748};
}

static void check_conversion(const Image *image, bool premultiplies) {
    static uint8_t rows[(HEIGHT + 1) / 2 * 3][WIDTH + 1];
    const Nv12 picture = {WIDTH + 1, HEIGHT + 1, rows[0]};
    for (int i = 0; i < image_band_count(image->format); i++) {
        const Band band = image_band(image, i);
        ISA_SELECT(nv12_from_band)(&picture, &band, WIDTH, premultiplies);
    }
    for (int y = 0; y < picture.height; y += 2)
        for (int x = 0; x < picture.width; x += 2) {
            Vec3 sum = {0, 0, 0};
            for (int i = 0; i < 4; i++) {
                const Vec3 own = expected_at(image, x + i % 2, y + i / 2, premultiplies);
                const uint8_t luma = rows[y + i / 2][x + i % 2];
                assert_true(fabs(luma - own.x) < 0.52);
                sum = vec3_add(sum, own);
            }
            const uint8_t *color = &rows[picture.height + y / 2][x];
            assert_true(fabs(color[0] - sum.y / 4) < 0.52 && fabs(color[1] - sum.z / 4) < 0.52);
        }
}

static void test_every_sample_is_the_nearest(void **state) {
    (void)state;
    Error error;
    Image image;
    assert_true(image_create(&image, (ImageFormat){WIDTH, HEIGHT, 8, true, IMAGE_COLOR}, &error));
    for (size_t i = 0; i < image_bytes(image.format); i++)
        image.pixels[i] = (uint8_t)random_hash(i);
    for (Isa isa = 0; isa < ISA_COUNT; isa++) {
        if (!isa_force(isa_name(isa), &error))
            continue;
        check_conversion(&image, false);
        check_conversion(&image, true);
    }
    image_free(&image);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_every_sample_is_the_nearest)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
