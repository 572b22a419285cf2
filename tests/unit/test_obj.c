// OBJ files and their material libraries.
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include <cmocka.h>

#include "core/import/import.h"
#include "core/math/random.h"
#include "core/mesh/mesh_builder.h"
#include "core/model/parts.h"
#include "core/os/parallel.h"
#include "tests/support/scene_text.h"
#include "tests/support/scratch_folder.h"

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
#define CUBE SQUARE "v 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
#define CUBE_FACES "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"

static Error error;
static Model model;
static ModelParts parts;

// The first part's mesh, which lasts until the next load.
static const Mesh *load(const char *text) {
    model_parts_free(&parts);
    model_free(&model);
    scratch_write_text("m.OBJ", text);
    if (!model_load(&model, "m.OBJ", &error) ||
        !model_parts_build(&parts, &model, &(PartOptions){0}, &error))
        fail_msg("%s", error.message);
    return parts.list.items[0].mesh;
}

static void assert_refused(const char *text, const char *message) {
    scratch_write_text("m.obj", text);
    assert_false(model_load(&(Model){0}, "m.obj", &error));
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_contains(error.message, message);
}

static Vec3 at(const Mesh *mesh, int triangle, int k) {
    return mesh_vector(mesh->position, mesh->corner[k][triangle]);
}

static Vec3 area_of(const Mesh *mesh, int i) {
    return vec3_scale(triangle_normal(at(mesh, i, 0), at(mesh, i, 1), at(mesh, i, 2)), 0.5);
}

static void x_is_negated_and_the_winding_reversed(void **state) {
    (void)state;
    const Mesh *mesh = load("v 1 2 3\nv 4 2 3\nv 1 6 3\nvt .25 .5\nvn 2 0 0\nf 1/1/1 2/1/1 3/1/1");
    assert_vec3(at(mesh, 0, 0), -1, 6, 3);
    assert_vec3(at(mesh, 0, 2), -1, 2, 3);
    assert_vec3(mesh_vector(mesh->normal, 0), -1, 0, 0);
    assert_true(mesh->uv[0][0] == 0.25 && mesh->uv[1][0] == 0.5 && !mesh->color[0]);
    assert_true(mesh->flat);
    assert_near(plane_height(mesh->plane, (Vec3){0, 0, 5}), 2, 0);
}

static void every_spelling_gives_the_same_square(void **state) {
    (void)state;
    static const char *const spellings[] = {
        SQUARE "f 1 2 3 4\n",
        SQUARE "f -4 -3 -2 -1 # counted back",
        "f 1 2 3\nf 1 3 4\n" SQUARE "v 9 9 9\n",
        "\xef\xbb\xbfv 0 0 0\r\n\t v 1 0 0 \r\n\r\nV +1.0 1e0 -0.\r\nv 0 1 0 1\r\nF 1 2 3 4\r\n",
        "v 0 0 0\rv 1 0 0\rv 1 1 0\rv 0 1.00000000000000000000000 0\rf 1 2 3 4\r",
        "# from C:\\models\\\n" SQUARE "g a \\\n 12\no b\nl 1 2\nf 1 2\\\r\n 3 \\ \n4 \\",
        SQUARE "vn 0 0 0\nvn nan nan nan\ns on\nf 1//1 2//2 3//1 4//2\n",
        SQUARE "vt 0\nusemtl lost\nf 1/1/ 2/1/ 3/1/\nusemtl gone\nf 1// 3// 4//\n",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const Mesh *mesh = load(spellings[i]);
        assert_int_equal(mesh->triangle_count, 2);
        assert_vec3(mesh->bounds.min, -1, 0, 0);
        assert_vec3(mesh->bounds.max, 0, 1, 0);
        assert_vec3(vec3_add(area_of(mesh, 0), area_of(mesh, 1)), 0, 0, 1);
        assert_vec3(mesh_vector(mesh->normal, 1), 0, 0, 1);
    }
}

static void faults_are_named_with_their_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {SQUARE "f 1 2 5\n", "m.obj:5: the vertex index 5 is out of range: the file has 4"},
        {SQUARE "f 1 2 -5\nv 0 0 0\n",
         "m.obj:5: the vertex index -5 is out of range: the file has 4"},
        {SQUARE "\r\nf 1/1 2/1 3/1\n", "m.obj:6: the uv index 1"},
        {SQUARE "f 0 1 2\n", ":5: expected a corner"},
        {SQUARE "f 1 2 4294967299\n", ":5: expected a corner"},
        {SQUARE "f 1 \\\n2", ":6: a face needs at least 3"},
        {SQUARE "vn 0 0 1\nf 1//1 2//1 3", ":6: only some corners"},
        {"v 0 nan 0\n", ":1: a coordinate is not a number"},
        {"v 0 1e10 0\n", ":1: the coordinate 1e+10 is beyond the limit"},
        {"v 0,5 1 0\n", ":1: expected a number, but found \"0,5\""},
        {"v 0 1\n2\n", ":1: expected a number, but the line ends"},
        {"v 0 1 2 3 4\n", "not 5"},
        {"vn 0 1 2 3\n", "expected the end of the line"},
        {"s soft\n", "smoothing group"},
        {"\xc2\xa0v 0 0 0\n", "found \"\\xc2\\xa0v\""},
        {"\xff\xfev", "UTF-16"},
        {SQUARE, "m.obj: has no faces"},
        {"", "m.obj: has no faces"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], cases[i][1]);
}

// A polygon about the origin with corners at random distances, and its area by the shoelace rule.
static char *star(int sides, int axis, Random *random, double *area) {
    char *text;
    FILE *out = open_memstream(&text, &(size_t){0});
    Vec2 *points = memory_new(sides, sizeof *points, &error);
    for (int i = 0; i < sides; i++) {
        const double radius = round(random_between(random, 100, 1000)),
                     angle = 2 * M_PI * i / sides;
        double v[3] = {0};
        points[i].x = v[(axis + 1) % 3] = round(radius * cos(angle));
        points[i].y = v[(axis + 2) % 3] = round(radius * sin(angle));
        fprintf(out, "v %g %g %g\n", v[0], v[1], v[2]);
    }
    *area = 0;
    for (int i = 0; i < sides; i++) {
        const Vec2 a = points[i], b = points[(i + 1) % sides];
        *area += (a.x * b.y - a.y * b.x) / 2;
        fprintf(out, i ? " %d" : "f %d", sides % 2 ? i + 1 : sides - i);
    }
    free(points);
    fclose(out);
    return text;
}

static double total_area(const Mesh *mesh) {
    double area = 0;
    for (int i = 0; i < mesh->triangle_count; i++)
        area += vec3_length(area_of(mesh, i));
    return area;
}

static void concave_polygons_are_covered_exactly(void **state) {
    (void)state;
    Random random = {1};
    double area;
    for (int sides = 4; sides < 80; sides++) {
        char *text = star(sides, sides % 3, &random, &area);
        assert_near(total_area(load(text)), area, 0);
        free(text);
    }
    const char *with_hole =
        "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nv 1 1 0\nv 1 2 0\nv 2 2 0\nv 2 1 0\n"
        "f 1 2 3 4 1 5 6 7 8 5\n";
    assert_near(total_area(load(with_hole)), 8, 0);
    char *huge = star(20000, 0, &random, &area);
    assert_refused(huge, "over the limit of 16384");
    free(huge);
}

static void missing_normals_follow_smoothing_groups_or_else_angles(void **state) {
    (void)state;
    assert_true(load(CUBE CUBE_FACES)->faceted);
    assert_true(load(CUBE "s off\n" CUBE_FACES)->faceted);
    const Mesh *mesh = load(CUBE "s 1\n" CUBE_FACES);
    assert_int_equal(mesh->vertex_count, 8);
    for (int i = 0; i < 8; i++) {
        const Vec3 outward = vec3_sub(mesh_vector(mesh->position, i), (Vec3){-0.5, 0.5, 0.5});
        assert_near(vec3_dot(mesh_vector(mesh->normal, i), vec3_unit(outward)), 1, 0.001);
    }
    assert_true(load(CUBE "s 1\nf 4 3 2 1\ns 2\nf 1 2 6 5\n")->faceted);

    // A gentle ridge is smooth, also across a seam in its uv.
    mesh = load(
        "v 0 0 0\nv 0 1 0\nv 4 0 -1\nv -4 0 -1\nvt 0 0\nvt 1 1\nf 1/1 3/1 2/1\nf 1/2 2/2 4/2\n");
    assert_int_equal(mesh->vertex_count, 6);
    assert_near(mesh->normal[0][mesh->corner[2][0]], 0, 1e-7);
    assert_near(mesh->normal[0][mesh->corner[2][1]], 0, 1e-7);

    mesh = load(SQUARE "f 1 2 3\nf 3 2 1\n");
    assert_true(mesh->flat && mesh->normal[2][0] == 1 && mesh->normal[2][mesh->corner[0][1]] == -1);
}

static void vertex_colours_run_to_1_or_to_255(void **state) {
    (void)state;
    static const char *const files[] = {"v 0 0 0\nv 1 0 0 1 0.2 0\nv 0 1 0\nf 1 2 3\n",
                                        "v 0 0 0\nv 1 0 0 255 51 0\nv 0 1 0\nf 1 2 3\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const Mesh *mesh = load(files[i]);
        assert_near(mesh->color[1][1], 0.2, 1e-7);
        assert_true(mesh->color[1][0] == 1 && mesh->color[1][2] == 1 && mesh->color[3][1] == 1);
    }
}

static void materials_make_parts_and_their_libraries_are_sources(void **state) {
    (void)state;
    mkdir("Looks", 0700);
    scratch_write_text(
        "Looks/my paints.mtl",
        "\xef\xbb\xbfnewmtl deep red\r\n Kd 0.5 0 0\r\nd 0.25\r\n"
        "newmtl unused\nKd x\nnewmtl grey\nKd xyz 1 1 1\nKd 0.75\nmap_Kd gone.png\n");
    const char *text = "mtllib looks\\My Paints.MTL\nmtllib lost.mtl\n" CUBE
                       "usemtl deep red\nf 1 2 3\nusemtl grey\nf 1 2 4\nusemtl deep red\nf 5 6 7\n";
    const Mesh *red = load(text);
    assert_int_equal(parts.list.count, 2);
    assert_true(red->triangle_count == 2 && at(red, 0, 0).z == 0 && at(red, 1, 0).z == 1);
    const ModelMaterial *deep_red = &model.materials.items[parts.list.items[0].material];
    const ModelMaterial *grey = &model.materials.items[parts.list.items[1].material];
    assert_memory_equal(&deep_red->base_color, &((Color){0.5, 0, 0, 0.25}), sizeof(Color));
    assert_true(deep_red->alpha_mode == MATERIAL_BLEND && grey->alpha_mode == MATERIAL_OPAQUE);
    assert_true(grey->base_color.b == 0.75 && !grey->missing);
    const ModelImage *gone = &model.images.items[grey->maps[MAP_BASE_COLOR].image];
    assert_string_equal(gone->name, "Looks/gone.png");
    assert_string_equal(gone->trouble, "was not found");
    assert_string_equal(model.sources.paths.items[1], "Looks/my paints.mtl");

    const Sources before = model.sources;
    scratch_write_text("Looks/my paints.mtl", "newmtl grey\nKd 0.5\n");
    load(text);
    assert_contains(model.materials.items[1].missing, "\"deep red\" is missing");
    assert_memory_not_equal(&model.sources.digest, &before.digest, sizeof before.digest);

    scratch_write_text("bad.mtl", "newmtl a\nKd 1 red 0\n");
    assert_refused("mtllib lost.mtl bad.mtl\nusemtl a\n" SQUARE "f 1 2 3\n",
                   "bad.mtl:2: expected a number");
}

// Several batches of squares that count back, with continued lines wherever a chunk might be cut,
// and a comment longer than a batch. Each takes 10 lines.
static char *strip_of_squares(int squares, const char *ending) {
    char *text;
    FILE *out = open_memstream(&text, &(size_t){0});
    for (int i = 0; i < squares; i++) {
        fprintf(out, "v %d \\\r\n0 0\r\nv %d.5 0 \\\r\n0\r\nv %d.5 1 0\r\nv %d 1 0\r\n", i, i, i,
                i);
        fprintf(out, "f -4 \\\r\n-3 \\\r\n-2 -1\r\n#%*s\r\n", i == 1000 ? 5 << 20 : i % 7, "x");
    }
    fputs(ending, out);
    fclose(out);
    return text;
}

static void a_large_file_reads_alike_on_any_number_of_threads(void **state) {
    (void)state;
    enum { SQUARES = 40000 };
    char *text = strip_of_squares(SQUARES, ""), *faulty = strip_of_squares(SQUARES, "f 1 2 x\n");
    for (int threads = 1; threads <= 3; threads += 2) {
        parallel_set_threads(threads);
        const Mesh *mesh = load(text);
        assert_int_equal(mesh->triangle_count, 2 * SQUARES);
        for (int i = 0; i < SQUARES; i++) {
            assert_vec3(at(mesh, 2 * i, 0), -i - 0.5, 1, 0);
            assert_vec3(at(mesh, 2 * i + 1, 2), -i, 0, 0);
        }
        assert_refused(faulty, "m.obj:400001: ");
    }
    free(text);
    free(faulty);
}

static void numbers_are_read_as_strtof_reads_them(void **state) {
    (void)state;
    Random random = {2};
    for (int digits = 0; digits < 300; digits++) {
        char number[64], text[128];
        snprintf(number, sizeof number, digits % 5 ? "%.*f" : "%.*e", digits % 22,
                 random_between(&random, -900, 900));
        snprintf(text, sizeof text, "v 0 %s 0\nf 1 1 1\nv 0 0 0\nv 1 0 0\nf 1 2 3", number);
        assert_near(load(text)->position[1][0], strtof(number, NULL), 0);
    }
}

static void a_face_without_area_still_makes_a_whole_mesh(void **state) {
    (void)state;
    const Mesh *mesh = load("v 1 2 3\ns 1\nf 1 1 1\n");
    assert_false(mesh->flat);
    assert_true(mesh->vertex_count >= 3);
    assert_vec3(mesh_vector(mesh->normal, 2), 0, 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(x_is_negated_and_the_winding_reversed),
        cmocka_unit_test(every_spelling_gives_the_same_square),
        cmocka_unit_test(faults_are_named_with_their_line),
        cmocka_unit_test(concave_polygons_are_covered_exactly),
        cmocka_unit_test(missing_normals_follow_smoothing_groups_or_else_angles),
        cmocka_unit_test(vertex_colours_run_to_1_or_to_255),
        cmocka_unit_test(materials_make_parts_and_their_libraries_are_sources),
        cmocka_unit_test(a_large_file_reads_alike_on_any_number_of_threads),
        cmocka_unit_test(numbers_are_read_as_strtof_reads_them),
        cmocka_unit_test(a_face_without_area_still_makes_a_whole_mesh),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
