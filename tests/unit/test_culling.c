// Culling leaves out much, and nothing that could be seen.
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#include "core/math/exact_math.h"
#include "core/math/random.h"
#include "core/mesh/shapes.h"
#include "core/raster/cull.h"
#include "core/raster/geometry_build.h"

enum { WIDTH = 200, HEIGHT = 120, BALLS = 40, WALLS = 4, DRAWS = BALLS + WALLS };

typedef double Depths[HEIGHT][WIDTH][ROUND_SAMPLES];

static Error error;
static Depths expected, found;

static View make_view(bool orthographic) {
    const double zoom = orthographic ? 8 : 110;
    View view = {WIDTH, HEIGHT, &four_samples, orthographic,
                 0.5,   100,    {zoom, zoom},  .to_world = AFFINE_IDENTITY};
    view_complete(&view);
    return view;
}

static int64_t edge_at(const Vertex *from, const Vertex *to, int x, int y) {
    return (int64_t)(to->x - from->x) * (y - from->y) - (int64_t)(to->y - from->y) * (x - from->x);
}

// Samples on an edge count as inside.
static void draw_triangle(Depths depths, const Vertex *a, const Vertex *b, const Vertex *c) {
    const int left = int_max(0, int_min(a->x, int_min(b->x, c->x)) / SUBPIXELS);
    const int right = int_min(WIDTH - 1, int_max(a->x, int_max(b->x, c->x)) / SUBPIXELS);
    const int top = int_max(0, int_min(a->y, int_min(b->y, c->y)) / SUBPIXELS);
    const int bottom = int_min(HEIGHT - 1, int_max(a->y, int_max(b->y, c->y)) / SUBPIXELS);
    for (int y = top; y <= bottom; y++)
        for (int i = left * ROUND_SAMPLES; i < (right + 1) * ROUND_SAMPLES; i++) {
            const int x = i / ROUND_SAMPLES, s = i % ROUND_SAMPLES;
            const int at_x = x * SUBPIXELS + four_samples.x[s],
                      at_y = y * SUBPIXELS + four_samples.y[s];
            const double u = (double)edge_at(b, c, at_x, at_y),
                         v = (double)edge_at(c, a, at_x, at_y);
            const double w = (double)edge_at(a, b, at_x, at_y);
            if (u >= 0 && v >= 0 && w >= 0 && u + v + w > 0)
                depths[y][x][s] =
                    fmax(depths[y][x][s],
                         1000 + (u * a->depth + v * b->depth + w * c->depth) / (u + v + w));
        }
}

// Returns how many triangles the bins hold.
static size_t draw_bins(Depths depths, const BinnedGeometry *geometry) {
    size_t count = 0;
    memset(depths, 0, sizeof(Depths));
    for (int i = 0; i < geometry->job_count * geometry->band_count; i++) {
        const Bin *bin = &geometry->bins.items[i];
        for (size_t k = 0; k < bin->count; k++, count++) {
            const int32_t *corners = bin->items[k].corners;
            draw_triangle(depths, geometry_vertex(geometry, corners[0]),
                          geometry_vertex(geometry, corners[1]),
                          geometry_vertex(geometry, corners[2]));
        }
    }
    return count;
}

static void build(BinnedGeometry *geometry, Draw *draws, const DrawSpans *spans) {
    assert_true(geometry_build(geometry, draws, spans, ISA_SELECT(project_mesh), NULL, &error));
}

static void build_whole(BinnedGeometry *geometry, Draw *draws, int count) {
    DrawSpan spans[DRAWS];
    for (int i = 0; i < count; i++)
        spans[i] = (DrawSpan){i, 0, mesh_groups(draws[i].mesh->triangle_count)};
    build(geometry, draws, &(DrawSpans){spans, count, count});
}

static Affine place(Random *random, Vec3 size, double nearest, double farthest) {
    const double turns = random_between(random, -0.15, 0.15), c = exact_cos(turns),
                 s = exact_sin(turns);
    return (Affine){{size.x * c, 0, size.x * s},
                    {random_between(random, -0.2, 0.2) * size.y, size.y, 0},
                    {-size.z * s, 0, size.z * c},
                    {random_between(random, -10, 10), random_between(random, -5, 5),
                     random_between(random, nearest, farthest)}};
}

static void test_culled_clusters_are_not_seen(void **state) {
    (void)state;
    Mesh ball, walls[2];
    assert_true(shape_build(&ball, SHAPE_SPHERE, 48, 24, &error) &&
                shape_build(&walls[0], SHAPE_CUBE, 1, 1, &error) &&
                shape_build(&walls[1], SHAPE_CUBE, 5, 5, &error));
    size_t all = 0, kept = 0;
    for (int seed = 0; seed < 24; seed++) {
        Random random = {seed};
        Affine places[DRAWS];
        Draw draws[DRAWS];
        for (int i = 0; i < DRAWS; i++) {
            const double side = random_between(&random, 0.5, 4);
            places[i] = i < BALLS ? place(&random, (Vec3){side, side, side}, 2, 30)
                                  : place(&random, (Vec3){4 * side, 12, 1}, 0, 14);
            draws[i] = (Draw){i < BALLS ? &ball : &walls[i % 2], &places[i],
                              .faces = FRONT_FACES | (seed % 3 ? 0 : BACK_FACES),
                              .occlusion = OCCLUSION_HIDES};
        }
        BinnedGeometry geometry = {.view = make_view(seed % 2)};
        build_whole(&geometry, draws, DRAWS);
        all += draw_bins(expected, &geometry);
        DrawSpans visible = {0};
        assert_true(cull_draws(&visible, &geometry.view, draws, DRAWS, &error));
        build(&geometry, draws, &visible);
        kept += draw_bins(found, &geometry);
        assert_memory_equal(expected, found, sizeof found);
        free(visible.items);
        geometry_free(&geometry);
    }
    assert_true(kept < all * 0.85);
    mesh_free(&ball);
    mesh_free(&walls[0]);
    mesh_free(&walls[1]);
}

static void test_only_triangles_without_a_sample_are_dropped(void **state) {
    (void)state;
    Mesh ball;
    assert_true(shape_build(&ball, SHAPE_SPHERE, 300, 150, &error));
    const Affine to_world = {{8, 1, 0}, {0, 6, 2}, {3, 0, 7}, {0, 0, 14}};
    Draw draw = {&ball, &to_world, .faces = FRONT_FACES | BACK_FACES};
    BinnedGeometry geometry = {.view = make_view(false)};
    build_whole(&geometry, &draw, 1);
    assert_true(draw_bins(found, &geometry) < (size_t)ball.triangle_count / 2);
    memset(expected, 0, sizeof expected);
    for (int i = 0; i < ball.triangle_count; i++) {
        const Vertex *v[3];
        for (int k = 0; k < 3; k++)
            v[k] = geometry_vertex(&geometry, draw_vertex_slot(&draw, ball.corner[k][i]));
        draw_triangle(expected, v[0], v[1], v[2]);
        draw_triangle(expected, v[0], v[2], v[1]);
    }
    assert_memory_equal(expected, found, sizeof found);
    geometry_free(&geometry);
    mesh_free(&ball);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_culled_clusters_are_not_seen),
        cmocka_unit_test(test_only_triangles_without_a_sample_are_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
