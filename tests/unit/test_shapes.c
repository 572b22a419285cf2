// The built-in meshes, and what the builder says of a mesh.
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#include "core/mesh/mesh_builder.h"
#include "core/mesh/shapes.h"
#include "tests/support/scene_text.h"
#include "tests/support/scratch_folder.h"

static Error error;

static Mesh build(Shape shape, int segments, int rings) {
    Mesh mesh;
    assert_true(shape_build(&mesh, shape, segments, rings, &error));
    return mesh;
}

static Vec3 corner_at(const Mesh *mesh, int triangle, int k) {
    return mesh_vector(mesh->position, mesh->corner[k % 3][triangle]);
}

static Vec3 face_normal(const Mesh *mesh, int i) {
    return triangle_normal(corner_at(mesh, i, 0), corner_at(mesh, i, 1), corner_at(mesh, i, 2));
}

typedef struct {
    Vec3 from, to;
} Edge;

static int by_bits(const void *a, const void *b) {
    return memcmp(a, b, sizeof(Edge)); // NOLINT(bugprone-suspicious-memory-comparison)
}

static void assert_watertight(Mesh mesh) {
    const int count = 3 * mesh.triangle_count;
    Edge *edges = memory_new(count, sizeof *edges, &error);
    for (int i = 0; i < count; i++)
        edges[i] = (Edge){corner_at(&mesh, i / 3, i), corner_at(&mesh, i / 3, i + 1)};
    qsort(edges, count, sizeof *edges, by_bits);
    for (int i = 0; i < count; i++) {
        assert_true(i == 0 || by_bits(&edges[i - 1], &edges[i]) != 0);
        assert_non_null(
            bsearch(&(Edge){edges[i].to, edges[i].from}, edges, count, sizeof *edges, by_bits));
    }
    free(edges);
    mesh_free(&mesh);
}

static void each_edge_of_a_closed_shape_has_one_twin_bit_for_bit(void **state) {
    (void)state;
    static const Shape closed[] = {SHAPE_CUBE, SHAPE_SPHERE, SHAPE_CYLINDER, SHAPE_CAPSULE};
    for (size_t i = 0; i < COUNT_OF(closed); i++)
        for (int cells = 0; cells <= 13; cells += cells ? 1 : 3)
            assert_watertight(build(closed[i], cells, cells));
}

static void shapes_have_their_sizes_and_face_outward(void **state) {
    (void)state;
    static const struct {
        Vec3 half;
        double area;
    } expected[SHAPE_COUNT] = {
        [SHAPE_CUBE] = {{0.5, 0.5, 0.5}, 6},
        [SHAPE_QUAD] = {{0.5, 0.5, 0}, 1},
        [SHAPE_PLANE] = {{5, 0, 5}, 100},
        [SHAPE_SPHERE] = {{0.5, 0.5, 0.5}, M_PI},
        [SHAPE_CYLINDER] = {{0.5, 1, 0.5}, 2.5 * M_PI},
        [SHAPE_CAPSULE] = {{0.5, 1, 0.5}, 2 * M_PI},
        [SHAPE_DISC] = {{1, 0, 1}, M_PI},
    };
    for (Shape shape = 0; shape < SHAPE_COUNT; shape++) {
        Mesh mesh = build(shape, 0, 0);
        const Vec3 half = expected[shape].half;
        assert_vec3(mesh.bounds.max, half.x, half.y, half.z);
        assert_vec3(mesh.bounds.min, -half.x, -half.y, -half.z);
        double area = 0;
        for (int i = 0; i < mesh.triangle_count; i++) {
            const Vec3 face = face_normal(&mesh, i),
                       normal = mesh_vector(mesh.normal, mesh.corner[i % 3][i]);
            area += vec3_length(face) / 2;
            assert_near(vec3_dot(vec3_unit(face), normal), 1, 0.01);
            assert_true(vec3_dot(normal, corner_at(&mesh, i, 0)) >= 0);
        }
        assert_near(area / expected[shape].area, 1, 0.005);
        assert_int_equal(mesh.flat, half.y * half.z == 0);
        assert_int_equal(mesh.faceted, mesh.flat || shape == SHAPE_CUBE);
        mesh_free(&mesh);
    }
}

static void no_texture_is_mirrored(void **state) {
    (void)state;
    for (Shape shape = 0; shape < SHAPE_COUNT; shape++) {
        Mesh mesh = build(shape, 0, 0);
        for (int i = 0; i < mesh.triangle_count; i++) {
            Vec3 uv[3];
            for (int k = 0; k < 3; k++)
                uv[k] = (Vec3){mesh.uv[0][mesh.corner[k][i]], mesh.uv[1][mesh.corner[k][i]], 0};
            assert_true(triangle_normal(uv[0], uv[1], uv[2]).z < 0);
        }
        mesh_free(&mesh);
    }
}

static Vec3 place_of(Shape shape, double u, double v) {
    if (shape == SHAPE_DISC)
        return (Vec3){v * sin(2 * M_PI * u), 0, v * cos(2 * M_PI * u)};
    return shape == SHAPE_QUAD ? (Vec3){u - 0.5, v - 0.5, 0} : (Vec3){5 - 10 * u, 0, 5 - 10 * v};
}

static void flat_shapes_follow_their_uv_formulas(void **state) {
    (void)state;
    static const Shape flat[] = {SHAPE_QUAD, SHAPE_PLANE, SHAPE_DISC};
    for (const Shape *shape = flat; shape < flat + COUNT_OF(flat); shape++) {
        Mesh mesh = build(*shape, 0, 0);
        assert_vec3(mesh.plane.normal, 0, *shape != SHAPE_QUAD, -(*shape == SHAPE_QUAD));
        assert_true(*shape != SHAPE_PLANE || mesh.vertex_count == 11 * 11);
        // The padding repeats the last vertex, so the formulas hold there too.
        for (int i = 0; i < divide_up(mesh.vertex_count, MESH_PADDING) * MESH_PADDING; i++) {
            const Vec3 place = place_of(*shape, mesh.uv[0][i], mesh.uv[1][i]);
            assert_near(vec3_length(vec3_sub(place, mesh_vector(mesh.position, i))), 0, 1e-6);
        }
        mesh_free(&mesh);
    }
}

static void impossible_divisions_are_refused(void **state) {
    (void)state;
    static const struct {
        Shape shape;
        int segments, rings;
        const char *message;
    } cases[] = {{SHAPE_SPHERE, 2, 0, "at least 3"},
                 {SHAPE_SPHERE, 0, 1, "at least 2"},
                 {SHAPE_CUBE, 2, 3, "must be equal"},
                 {SHAPE_CAPSULE, INT32_MAX, INT32_MAX, "limit"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(
            shape_build(&(Mesh){0}, cases[i].shape, cases[i].segments, cases[i].rings, &error));
        assert_contains(error.message, cases[i].message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_edge_of_a_closed_shape_has_one_twin_bit_for_bit),
        cmocka_unit_test(shapes_have_their_sizes_and_face_outward),
        cmocka_unit_test(no_texture_is_mirrored),
        cmocka_unit_test(flat_shapes_follow_their_uv_formulas),
        cmocka_unit_test(impossible_divisions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
