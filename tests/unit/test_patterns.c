// The built-in patterns: tiling, seeds, and the values that the effects count on.
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#include "core/texture/patterns.h"
#include "tests/support/scene_text.h"

static Image draw(Pattern pattern, uint32_t seed) {
    Image image;
    assert_true(pattern_draw(&image, pattern, seed, &(Error){0}));
    return image;
}

static double value_at(const Image *image, int x, int y, int channel) {
    const int width = image->format.width;
    return ((const uint16_t *)
                image->pixels)[4 * (y % image->format.height * width + x % width) + channel] /
           65535.0;
}

// How much the values change from one column to the next, or from one row.
static double step_after(const Image *image, bool rows, int line) {
    double sum = 0;
    for (int i = 0; i < 4 * (rows ? image->format.width : image->format.height); i++) {
        const int x = rows ? i / 4 : line, y = rows ? line : i / 4;
        sum += fabs(value_at(image, x + !rows, y + rows, i % 4) - value_at(image, x, y, i % 4));
    }
    return sum;
}

static void the_step_across_a_tiles_edge_is_like_any_other(void **state) {
    (void)state;
    for (int i = 0; i < 2 * PATTERN_COUNT; i++) {
        Image image = draw(i / 2, 7);
        const bool rows = i % 2;
        const int last = (rows ? image.format.height : image.format.width) - 1;
        double largest = 0;
        for (int line = 0; line < last; line++)
            largest = fmax(largest, step_after(&image, rows, line));
        assert_true(step_after(&image, rows, last) <= 1.1 * largest);
        image_free(&image);
    }
}

static void the_seed_decides_the_picture(void **state) {
    (void)state;
    for (Pattern pattern = 0; pattern < PATTERN_COUNT; pattern++) {
        Image images[] = {draw(pattern, 1), draw(pattern, 1), draw(pattern, 2)};
        const size_t size = image_bytes(images[0].format);
        assert_memory_equal(images[0].pixels, images[1].pixels, size);
        assert_int_equal(memcmp(images[0].pixels, images[2].pixels, size) == 0,
                         pattern == PATTERN_CHECKER || pattern == PATTERN_GRID);
        for (size_t i = 0; i < COUNT_OF(images); i++)
            image_free(&images[i]);
    }
}

typedef struct {
    double low, mean, high;
} Spread;

static Spread spread_of(Pattern pattern, int channel) {
    Image image = draw(pattern, 0);
    const int count = image.format.width * image.format.height;
    Spread spread = {1, 0, 0};
    for (int i = 0; i < count; i++) {
        const double value = value_at(&image, i, i / image.format.width, channel);
        spread = (Spread){fmin(spread.low, value), spread.mean + value / count,
                          fmax(spread.high, value)};
    }
    image_free(&image);
    return spread;
}

static void values_lie_where_the_effects_expect_them(void **state) {
    (void)state;
    assert_true(spread_of(PATTERN_NOISE, 0).low == 0 && spread_of(PATTERN_NOISE, 0).high == 1);
    assert_near(spread_of(PATTERN_CLOUDS, 0).low, 0.35, 0.05);
    assert_near(spread_of(PATTERN_CLOUDS, 0).high, 1, 0.01);
    for (int channel = 0; channel < 4; channel++)
        assert_near(spread_of(PATTERN_SEA_MAP, channel).mean, channel < 2 ? 0.8 : 0.18, 0.03);
    assert_near(255 * spread_of(PATTERN_SEA_LIGHT, 1).mean, 151, 1);
    assert_near(255 * spread_of(PATTERN_SEA_DARK, 2).mean, 118, 1);
    assert_near(spread_of(PATTERN_SEA_BUMP, 0).mean, 0.5, 0.01);
    assert_true(spread_of(PATTERN_SEA_BUMP, 2).mean > 0.95);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_step_across_a_tiles_edge_is_like_any_other),
        cmocka_unit_test(the_seed_decides_the_picture),
        cmocka_unit_test(values_lie_where_the_effects_expect_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
