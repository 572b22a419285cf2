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

static double true_distance(const ShoreSegment *segments, size_t count, double width, Vec2 p) {
    double nearest = width;
    for (const ShoreSegment *s = segments; s < segments + count; s++) {
        const double dx = s->to.x - s->from.x, dy = s->to.y - s->from.y;
        const double t = scalar_clamp(
            ((p.x - s->from.x) * dx + (p.y - s->from.y) * dy) / (dx * dx + dy * dy), 0, 1);
        nearest = fmin(nearest, hypot(s->from.x + t * dx - p.x, s->from.y + t * dy - p.y));
    }
    return nearest;
}

// Fine at the origin and coarser with distance, as a camera there would want.
static double spacing(const void *context, Square square) {
    (void)context;
    const double x = fmax(0, fmax(square.corner.x, -square.corner.x - square.side));
    const double y = fmax(0, fmax(square.corner.y, -square.corner.y - square.side));
    return 0.03 + hypot(x, y) / 200;
}

// The sample nearest to each of many points within `half` of the origin is exact, and as near as
// was asked for.
static void assert_mapped(const ShoreSegment *segments, size_t count, double width, double extent,
                          double half) {
    assert_true(shore_map_build(&map, &(ShoreSource){segments, count, width, extent, spacing, NULL},
                                &error));
    assert_true(map.tiles.items.count < 2000);
    Random random = {count};
    for (int i = 0; i < 3000; i++) {
        Vec2 p = {(float)random_between(&random, -half, half),
                  (float)random_between(&random, -half, half)};
        const ShoreNode *leaf = shore_map_leaf(&map, (float)p.x, (float)p.y);
        double mapped = width;
        if (leaf->tile != NO_SHORE_TILE) {
            const double step = (leaf->max[0] - leaf->min[0]) / (SHORE_TILE_SIDE - 1.0);
            assert_true(step <= spacing(NULL, (Square){p, 0}));
            const int x = (int)round((p.x - leaf->min[0]) / step),
                      y = (int)round((p.y - leaf->min[1]) / step);
            p = (Vec2){leaf->min[0] + x * step, leaf->min[1] + y * step};
            mapped = fmin(width, map.tiles.items.items[leaf->tile].distances[y][x]);
        }
        assert_near(mapped, true_distance(segments, count, width, p), 1e-4);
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
        assert_mapped(segments, count, 4, 20, 20);
    }
    assert_mapped(segments, 1000, 4, 6, 6); // water that ends within the shallows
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
    assert_mapped(segments, COUNT_OF(segments), 3, 10, 10);
    segments[7].to.x += 3; // most tiles are now reused
    assert_mapped(segments, COUNT_OF(segments), 3, 10, 10);
}

static void far_islands_and_endless_coasts_take_no_detail_from_the_rest(void **state) {
    (void)state;
    ShoreSegment segments[41];
    make_island(segments, 20, (Vec2){0, -4}, 5);
    make_island(segments + 20, 20, (Vec2){5000, 5000}, 5);
    segments[40] = (ShoreSegment){{-1e9, 3}, {1e9, 5}};
    assert_mapped(segments, 41, 4, 1e6, 15);
}

static void without_a_shore_all_is_deep(void **state) {
    (void)state;
    const ShoreSegment inland = {{50, 50}, {60, 50}};
    assert_mapped(&inland, 0, 4, 10, 10);
    assert_mapped(&inland, 1, 4, 10, 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(islands_are_mapped_exactly),
        cmocka_unit_test(scattered_segments_and_points_are_mapped_exactly),
        cmocka_unit_test(far_islands_and_endless_coasts_take_no_detail_from_the_rest),
        cmocka_unit_test(without_a_shore_all_is_deep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
