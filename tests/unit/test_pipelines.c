// What pipelines can do, with effects that the renderer has never heard of.
#include <setjmp.h>
#include <stdarg.h>

#include "core/render/renderer.h"
#include "tests/support/scene_text.h"
#include "tests/support/test_effects.h"

#include <cmocka.h>

enum { SIDE = 64 };
#define SMALL "'size': [64, 64], 'depth': 16, "
#define ALIASED "'antialias': 'none', "
// The picture spans x and y from -1 to 1, and z = 0 is 10 before the camera.
#define FLAT_VIEW                                                                                  \
    SMALL "'camera': {'position': [0, 0, -10], 'look_at': [0, 0, 0], 'ortho_size': 1, 'far': "     \
          "50}, "
#define STEP (1.0 / 65535)

typedef struct {
    uint16_t at[SIDE][SIDE][4];
} Picture;

// Takes the scene.
static Picture draw(Scene *scene) {
    Picture picture;
    Error error;
    Image image = {scene->format, (uint8_t *)picture.at};
    ShadowCache shadow_cache = SHADOW_CACHE_INIT;
    Renderer *renderer = renderer_create(scene, &shadow_cache, &error);
    assert_true(renderer && renderer_draw_image(renderer, 0, &image, &error));
    renderer_free(renderer);
    shadow_cache_free(&shadow_cache);
    scene_free(scene);
    return picture;
}

static double value(const Picture *picture, int x, int y, int channel) {
    return picture->at[y][x][channel] * STEP;
}

// From -1 to 1, rightward or downward.
static double across(int pixel) {
    return (pixel + 0.5) / SIDE * 2 - 1;
}

// The sums of i + 1 and of its square, for i below 20, are 210 and 2870.
static double shear_red(double x, double y) {
    return 0.5 + (2870 * x + 210 * y) / 4000;
}

// ---- Vertex functions

static void moved_vertices_carry_varyings_and_derivatives(void **state) {
    (void)state;
    const char *spaces[] = {"mesh", "clip"};
    for (int i = 0; i < 4; i++) {
        // Unmoved, the quad would be far off the screen.
        const Picture picture = draw(scene_from(
            "{" FLAT_VIEW "'antialias': '%s', 'objects': [{'mesh': 'quad', 'position': [-30, 0, 0],"
            "'effect': {'type': 'shear', 'shift': 30, 'space': '%s'}}]}",
            i < 2 ? "none" : "edges", spaces[i % 2]));
        for (int row = 0; row < SIDE; row++) {
            for (int column = 0; column < SIDE; column++) {
                const double y = -across(row), x = across(column) - 0.5 * y;
                const double outside = fmax(fabs(x), fabs(y)) - 0.5;
                if (outside > 0.04)
                    assert_near(value(&picture, column, row, 2), 0, 0);
                if (outside > -0.04)
                    continue;
                assert_near(value(&picture, column, row, 0), shear_red(x, y), 2 * STEP);
                assert_near(value(&picture, column, row, 1), 20.0 * 2 / SIDE / 4, 2 * STEP);
                assert_near(value(&picture, column, row, 2), 1, 0);
            }
        }
    }
}

// A floor that passes under the camera, so that the near plane cuts it, and through a wall.
static void varyings_are_right_in_perspective_after_clipping(void **state) {
    (void)state;
    const char *spaces[] = {"mesh", "clip"};
    for (int i = 0; i < 2; i++) {
        const Picture picture = draw(scene_from(
            "{" SMALL ALIASED "'camera': {'position': [0, 1, 0], 'look_at': [0, 1, 1], 'fov': 90},"
            "'objects': [{'mesh': 'quad', 'scale': 100, 'rotation': [90, 0, 0],"
            "'effect': {'type': 'shear', 'space': '%s'}},"
            "{'mesh': 'quad', 'scale': 50, 'position': [0, 0, 6], 'effect': {'type': 'unlit', "
            "'color': [0, 0, 0]}}]}",
            spaces[i]));
        for (int row = SIDE / 2; row < SIDE; row++) {
            for (int column = 0; column < SIDE; column++) {
                const double z = 1 / across(row), y = z / 100,
                             x = across(column) * z / 100 - 0.5 * y;
                assert_near(value(&picture, column, row, 0), z < 6 ? shear_red(x, y) : 0, 3 * STEP);
            }
        }
    }
}

static void a_back_face_knows_that_it_is_one(void **state) {
    (void)state;
    const char *turned = "{'mesh': 'quad', 'scale': [1, 1, -1], 'cull': 'none', 'effect': 'shear'}";
    const Picture picture = draw(scene_from("{" FLAT_VIEW "'objects': [%s]}", turned));
    assert_near(value(&picture, 32, 32, 2), 0.5, STEP);
}

static void what_lies_in_the_far_plane_is_drawn_behind_all_else(void **state) {
    (void)state;
    const Picture picture = draw(scene_from(
        "{" SMALL ALIASED
        "'camera': {'position': [0, 0, 0], 'look_at': [0, 0, 1], 'fov': 90}, 'objects': ["
        "{'mesh': 'quad', 'scale': 900, 'position': [0, 0, 900], 'effect': {'type': 'unlit', "
        "'color': [0, 0, 0]}},"
        "{'mesh': 'quad', 'scale': 5000, 'position': [0, 0, 2], 'effect': {'type': 'shear', "
        "'space': 'far'}}]}"));
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            assert_near(value(&picture, column, row, 2),
                        fmax(fabs(across(row)), fabs(across(column))) > 0.5, 0);
}

// ---- Earlier passes

static void an_effect_reads_the_opaque_scene(void **state) {
    (void)state;
    const Picture picture = draw(scene_from(
        "{" FLAT_VIEW ALIASED "'background': [0, 0.25, 0], 'objects': ["
        "{'mesh': 'quad', 'scale': 2, 'position': [0, 0, -1], 'effect': 'lens'},"
        "{'mesh': 'quad', 'position': [0.5, 0.5, 2], 'effect': {'type': 'unlit', 'color': [0.75, "
        "0, 0]}},"
        "{'mesh': 'quad', 'position': [0.5, -0.5, 2], 'blend': 'alpha', 'effect': 'unlit'}]}"));
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            const bool shows_quad = row < SIDE / 2 && column < SIDE / 2;
            assert_near(value(&picture, column, row, 0), shows_quad ? 0.75 : 0, STEP);
            assert_near(value(&picture, column, row, 1), shows_quad ? 0 : 0.25, STEP);
            assert_near(value(&picture, column, row, 2), shows_quad ? 0.12 : 0.5, STEP);
        }
    }
}

// ---- State

// Red at z = 0 on the left half, then green all over at the given z.
static Picture paint_twice(RenderState first, RenderState second, double z) {
    paint_states[0] = first;
    paint_states[1] = second;
    return draw(scene_from("{" FLAT_VIEW ALIASED "'background': [0.25, 0.25, 0.25], 'objects': ["
                           "{'mesh': 'quad', 'scale': 2, 'position': [-1, 0, 0], 'effect': "
                           "{'type': 'paint', 'color': [0.5, 0, 0]}},"
                           "{'mesh': 'quad', 'scale': 2, 'position': [0, 0, %g], 'effect': "
                           "{'type': 'paint', 'color': [0.125, 1, 0, 0.75], 'state': 1}}]}",
                           z));
}

static bool is_green(const Picture *picture, bool on_left) {
    return picture->at[20][on_left ? 10 : 50][1] == UINT16_MAX;
}

static void each_depth_test_passes_what_it_names(void **state) {
    (void)state;
    static const char *const passes[] = {
        [COMPARE_LESS_EQUAL] = "110", [COMPARE_LESS] = "100",    [COMPARE_EQUAL] = "010",
        [COMPARE_NOT_EQUAL] = "101",  [COMPARE_GREATER] = "001", [COMPARE_GREATER_EQUAL] = "011",
        [COMPARE_ALWAYS] = "111",     [COMPARE_NEVER] = "000"};
    for (size_t test = 0; test < COUNT_OF(passes); test++) {
        for (int z = -1; z <= 1; z++) {
            const Picture picture =
                paint_twice((RenderState){0}, (RenderState){.depth_compare = test}, z);
            assert_int_equal(is_green(&picture, true), passes[test][z + 1] == '1');
        }
    }
}

static void depth_writes_biases_queues_and_culling_decide_what_is_seen(void **state) {
    (void)state;
    static const struct {
        RenderState first, second;
        double z;
        bool green;
    } cases[] = {
        {{.keeps_depth = true}, {0}, 1, true},
        {{0}, {.depth_bias = 1}, 0, false},
        {{.depth_bias = 2}, {.depth_bias = 1}, 0, true},
        {{0}, {.queue = -1}, 0, false},
        {{.queue = 1}, {0}, 0, false},
        {{0}, {.overrides_cull = true, .cull = CULL_FRONT}, -1, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Picture picture = paint_twice(cases[i].first, cases[i].second, cases[i].z);
        assert_int_equal(is_green(&picture, true), cases[i].green);
    }
}

static void the_stencil_masks_later_draws(void **state) {
    (void)state;
    static const uint8_t written[] = {[STENCIL_ZERO] = 0,
                                      [STENCIL_REPLACE] = 0x35,
                                      [STENCIL_INCREMENT] = 1,
                                      [STENCIL_DECREMENT] = 0,
                                      [STENCIL_INVERT] = 0x7f,
                                      [STENCIL_INCREMENT_WRAP] = 1,
                                      [STENCIL_DECREMENT_WRAP] = 0x7f};
    for (size_t op = 0; op < COUNT_OF(written); op++) {
        const RenderState mask = {
            .kept_channels = 15,
            .stencil = {true, 0xb5, 0xff, 0x7f, COMPARE_ALWAYS, .on_pass = op}};
        const RenderState masked = {.stencil = {true, written[op], 0xff, .compare = COMPARE_EQUAL}};
        const Picture picture = paint_twice(mask, masked, -1);
        assert_true(is_green(&picture, true));
        assert_int_equal(is_green(&picture, false), written[op] == 0);
    }
}

static void blend_equations_give_their_values(void **state) {
    (void)state;
    // The source's red is 0.125 and its alpha 0.75. The target's red is 0.5.
    static const struct {
        BlendEquation equation;
        double red;
    } cases[] = {
        {{FACTOR_ONE, FACTOR_ONE, BLEND_ADD}, 0.625},
        {{FACTOR_TARGET_COLOR, FACTOR_SOURCE_COLOR, BLEND_ADD}, 0.125},
        {{FACTOR_SOURCE_ALPHA, FACTOR_ONE_MINUS_SOURCE_ALPHA, BLEND_ADD}, 0.21875},
        {{FACTOR_ONE_MINUS_TARGET_COLOR, FACTOR_ONE_MINUS_SOURCE_COLOR, BLEND_ADD}, 0.5},
        {{FACTOR_ONE_MINUS_TARGET_ALPHA, FACTOR_TARGET_ALPHA, BLEND_ADD}, 0.5},
        {{FACTOR_ONE, FACTOR_ONE, BLEND_REVERSE_SUBTRACT}, 0.375},
        {{FACTOR_ONE, FACTOR_ONE, BLEND_SUBTRACT}, 0},
        {{FACTOR_ZERO, FACTOR_ZERO, BLEND_MIN}, 0.125},
        {{FACTOR_ZERO, FACTOR_ZERO, BLEND_MAX}, 0.5},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const RenderState blended = {
            .blend = BLEND_EQUATION, .color_blend = cases[i].equation, .kept_channels = 2};
        const Picture picture = paint_twice((RenderState){0}, blended, -1);
        assert_near(value(&picture, 10, 20, 0), cases[i].red, STEP);
        assert_near(value(&picture, 50, 20, 1), 0.25, STEP);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moved_vertices_carry_varyings_and_derivatives),
        cmocka_unit_test(varyings_are_right_in_perspective_after_clipping),
        cmocka_unit_test(a_back_face_knows_that_it_is_one),
        cmocka_unit_test(what_lies_in_the_far_plane_is_drawn_behind_all_else),
        cmocka_unit_test(an_effect_reads_the_opaque_scene),
        cmocka_unit_test(each_depth_test_passes_what_it_names),
        cmocka_unit_test(depth_writes_biases_queues_and_culling_decide_what_is_seen),
        cmocka_unit_test(the_stencil_masks_later_draws),
        cmocka_unit_test(blend_equations_give_their_values),
    };
    int failures = 0;
    for (int isa = 0; isa < ISA_COUNT; isa++) {
        Error error;
        if (isa_available(isa) && isa_force(isa_name(isa), &error))
            failures += cmocka_run_group_tests_name(isa_name(isa), tests, NULL, NULL);
    }
    return failures;
}
