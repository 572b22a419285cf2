// The shore's distance map, against trying every segment.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "core/math/random.h"
#include "core/texture/shore_map.h"
#include "tests/support/scene_text.h"

static Error error;
static ShoreMap map; // reused from test to test, as it is from frame to frame

static double true_depth(const ShoreSegment *segments, size_t count, double width, Vec2 p) {
    double nearest = width;
    for (const ShoreSegment *s = segments; s < segments + count; s++) {
        const double dx = s->to.x - s->from.x, dy = s->to.y - s->from.y;
        const double t = scalar_clamp(
            ((p.x - s->from.x) * dx + (p.y - s->from.y) * dy) / (dx * dx + dy * dy), 0, 1);
        nearest = fmin(nearest, hypot(s->from.x + t * dx - p.x, s->from.y + t * dy - p.y));
    }
    return nearest / width;
}

static double texel_depth(int x, int y) {
    return (texture_row(map.texture.levels, y)[x].channel[3] + TEXEL_BIAS) / 65535.0;
}

// Bilinear and clamped.
static double mapped_depth(Vec2 p) {
    const TextureLevel *level = map.texture.levels;
    const double u = scalar_clamp(p.x * map.scale.x + map.offset.x, 0, 1) * level->width - 0.5;
    const double v = scalar_clamp(p.y * map.scale.y + map.offset.y, 0, 1) * level->height - 0.5;
    const int x = (int)floor(u), y = (int)floor(v);
    return scalar_mix(scalar_mix(texel_depth(x, y), texel_depth(x + 1, y), u - x),
                      scalar_mix(texel_depth(x, y + 1), texel_depth(x + 1, y + 1), u - x), v - y);
}

// The water reaches `half` from the origin. Texels are exact; `tolerance` is for the points
// between.
static void assert_mapped(const ShoreSegment *segments, size_t count, double width, double half,
                          double tolerance) {
    assert_true(shore_map_build(&map, segments, count, width, (Vec2){-half, -half},
                                (Vec2){half, half}, &error));
    const TextureLevel *level = map.texture.levels;
    assert_true(level->width * level->height < 5 << 20);
    Random random = {count};
    for (int i = 0; i < 3000; i++) {
        const int x = (int)random_between(&random, 0, level->width),
                  y = (int)random_between(&random, 0, level->height);
        Vec2 p = {((x + 0.5) / level->width - map.offset.x) / map.scale.x,
                  ((y + 0.5) / level->height - map.offset.y) / map.scale.y};
        if (fabs(p.x) <= half && fabs(p.y) <= half)
            assert_near(texel_depth(x, y), true_depth(segments, count, width, p), 1e-4);
        p.x = random_between(&random, -half, half);
        p.y = random_between(&random, -half, half);
        assert_near(mapped_depth(p), true_depth(segments, count, width, p), tolerance);
    }
}

static void make_island(ShoreSegment *segments, int count, Vec2 centre, double radius) {
    for (int i = 0; i < count; i++) {
        const double angle = 2 * M_PI * i / count, r = radius * (1 + 0.2 * sin(5 * angle));
        segments[i].from = segments[(i + count - 1) % count].to =
            (Vec2){centre.x + r * cos(angle), centre.y + r * sin(angle)};
    }
}

static void islands_are_mapped_exactly(void **state) {
    (void)state;
    ShoreSegment segments[1000];
    for (int count = 10; count <= 1000; count *= 10) {
        make_island(segments, count, (Vec2){1.3, -0.7}, 8);
        assert_mapped(segments, count, 4, 20, 0.01);
    }
    assert_mapped(segments, 1000, 4, 6, 0.01); // water that ends within the shallows
}

static void scattered_segments_and_points_are_mapped_exactly(void **state) {
    (void)state;
    ShoreSegment segments[200];
    Random random = {3};
    for (size_t i = 0; i < COUNT_OF(segments); i++) {
        const double x = random_between(&random, -12, 12), y = random_between(&random, -12, 12);
        const double dx = i % 3 ? random_between(&random, -2, 2) : 0,
                     dy = i % 4 ? random_between(&random, -2, 2) : 0;
        segments[i] = (ShoreSegment){{x, y}, {x + dx, y + dy}};
    }
    assert_mapped(segments, COUNT_OF(segments), 3, 10, 0.01);
}

static void far_flung_islands_and_endless_coasts_take_bounded_memory(void **state) {
    (void)state;
    ShoreSegment segments[41];
    make_island(segments, 20, (Vec2){-400, -400}, 5);
    make_island(segments + 20, 20, (Vec2){400, 400}, 5);
    segments[40] = (ShoreSegment){{-1e9, 3}, {1e9, 5}};
    assert_mapped(segments, 41, 4, 500, 0.1);
}

static void without_a_shore_all_is_deep(void **state) {
    (void)state;
    const ShoreSegment inland = {{50, 50}, {60, 50}};
    assert_mapped(&inland, 0, 4, 10, 0);
    assert_mapped(&inland, 1, 4, 10, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(islands_are_mapped_exactly),
        cmocka_unit_test(scattered_segments_and_points_are_mapped_exactly),
        cmocka_unit_test(far_flung_islands_and_endless_coasts_take_bounded_memory),
        cmocka_unit_test(without_a_shore_all_is_deep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
