// Textures: stored values, borders and mipmaps.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "core/math/random.h"
#include "core/texture/texture.h"
#include "tests/support/scene_text.h"

static Error error;

static Image random_image(int width, int height, int depth) {
    Image image;
    assert_true(
        image_create(&image, (ImageFormat){width, height, depth, true, IMAGE_COLOR}, &error));
    Random random = {width};
    for (size_t i = 0; i < image_bytes(image.format); i++)
        image.pixels[i] = (uint8_t)random_bits(&random);
    return image;
}

static int value_at(const TextureLevel *level, int x, int y, int channel) {
    return texture_row(level, y)[x].channel[channel] + TEXEL_BIAS;
}

static void texels_keep_their_stored_values_with_the_bottom_row_first(void **state) {
    (void)state;
    for (int depth = 8; depth <= 16; depth += 8) {
        Image image = random_image(5, 3, depth);
        Texture plain, decoded;
        assert_true(texture_from_image(&plain, &image, WRAP_CLAMP, FILTER_NEAREST, false, &error));
        assert_true(texture_from_image(&decoded, &image, WRAP_CLAMP, FILTER_NEAREST, true, &error));
        assert_true(plain.level_count == 1 && !plain.opaque && !plain.solid);
        for (int i = 0; i < 5 * 3 * 4; i++) {
            const int stored = depth == 8 ? 257 * image.pixels[i] : ((uint16_t *)image.pixels)[i];
            const double v = stored / 65535.0,
                         linear = v <= 0.04045 ? v / 12.92 : pow((v + 0.055) / 1.055, 2.4);
            assert_int_equal(value_at(plain.levels, i / 4 % 5, 2 - i / 20, i % 4), stored);
            assert_near(value_at(decoded.levels, i / 4 % 5, 2 - i / 20, i % 4),
                        i % 4 == 3 ? stored : 65535 * linear, 0.5);
        }
        texture_free(&plain);
        texture_free(&decoded);
        image_free(&image);
    }
}

// How much of texel `fine` lies under texel `coarse`, as a share of the latter.
static double overlap(int fine, int fine_count, int coarse, int coarse_count) {
    const double scale = (double)coarse_count / fine_count;
    return fmax(0, fmin((fine + 1) * scale, coarse + 1) - fmax(fine * scale, coarse));
}

static void assert_box_filtered(const TextureLevel *level) {
    const TextureLevel *fine = level - 1;
    for (int i = 0; i < level->width * level->height; i++) {
        const int x = i % level->width, y = i / level->width;
        double mean = 0;
        for (int v = 0; v < fine->height; v++)
            for (int u = 0; u < fine->width; u++)
                mean += value_at(fine, u, v, i % 4) * overlap(u, fine->width, x, level->width) *
                        overlap(v, fine->height, y, level->height);
        assert_near(value_at(level, x, y, i % 4), mean, 0.52);
    }
}

static int wrapped(int i, int size, TextureWrap wrap) {
    return wrap == WRAP_REPEAT ? (i + size) % size : int_max(0, int_min(i, size - 1));
}

static void assert_bordered(const TextureLevel *level, TextureWrap wrap) {
    for (int y = -1; y <= level->height; y++)
        for (int x = -1; x <= level->width; x++)
            assert_int_equal(value_at(level, x, y, 1),
                             value_at(level, wrapped(x, level->width, wrap),
                                      wrapped(y, level->height, wrap), 1));
}

static void mipmaps_are_box_filtered_and_bordered_at_any_size(void **state) {
    (void)state;
    static const int sizes[][3] = {{1, 1, 1}, {16, 16, 5}, {23, 10, 5}, {1, 37, 6}, {40, 3, 6}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Image image = random_image(sizes[i][0], sizes[i][1], 16);
        Texture texture;
        assert_true(texture_from_image(&texture, &image, i % 3, FILTER_TRILINEAR, false, &error));
        assert_int_equal(texture.level_count, sizes[i][2]);
        for (int level = 0; level < texture.level_count; level++) {
            assert_bordered(&texture.levels[level], texture.wrap);
            if (level > 0)
                assert_box_filtered(&texture.levels[level]);
        }
        texture_free(&texture);
        image_free(&image);
    }
}

static void white_stays_white_on_every_level(void **state) {
    (void)state;
    Image image = random_image(511, 255, 8);
    memset(image.pixels, 255, image_bytes(image.format));
    Texture texture;
    assert_true(texture_from_image(&texture, &image, WRAP_REPEAT, FILTER_TRILINEAR, true, &error));
    assert_true(texture.solid && texture.opaque);
    for (const TextureLevel *level = texture.levels; level < texture.levels + texture.level_count;
         level++)
        for (int i = 0; i < level->width * level->height; i++)
            assert_int_equal(value_at(level, i % level->width, i / level->width, 0), 65535);
    texture_free(&texture);
    image_free(&image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(texels_keep_their_stored_values_with_the_bottom_row_first),
        cmocka_unit_test(mipmaps_are_box_filtered_and_bordered_at_any_size),
        cmocka_unit_test(white_stays_white_on_every_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
