// Animated values, the integrals of rates, and exact loops.
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include "core/animation/track.h"
#include "tests/support/scene_text.h"

#include <cmocka.h>

static Scene *sonar_with(const char *top_level, const char *parameters) {
    return scene_from("{%s 'objects': [{'mesh': 'cube', 'effect': {'type': 'sonar', %s}}]}",
                      top_level, parameters);
}

static double number_at(const Scene *scene, const char *name, double time) {
    return parameter_at(scene, 0, name, time).x;
}

static void keys_are_eased_and_held(void **state) {
    (void)state;
    static const struct {
        const char *ease;
        double at_quarter;
    } cases[] = {{"linear", 12.5}, {"smooth", 11.5625}, {"step", 10},
                 {"in", 10.625},   {"out", 14.375},     {"spline", 11.5625}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[200];
        snprintf(text, sizeof text,
                 "'amplitude': {'keys': [[1, 10], [3, 20], [4, 0]], 'ease': '%s'}", cases[i].ease);
        Scene *scene = sonar_with("", text);
        assert_near(number_at(scene, "amplitude", -5), 10, 0);
        assert_near(number_at(scene, "amplitude", 1.5), cases[i].at_quarter, 1e-12);
        assert_near(number_at(scene, "amplitude", 3), 20, 0);
        assert_near(number_at(scene, "amplitude", 1e6), 0, 0);
        scene_free(scene);
    }
}

static void a_key_may_have_its_own_ease(void **state) {
    (void)state;
    Scene *scene =
        sonar_with("", "'amplitude': {'keys': [[0, 0, 'In'], [2, 8], [4, 0, 'step'], [6, 8]]}");
    assert_near(number_at(scene, "amplitude", 1), 2, 1e-12);
    assert_near(number_at(scene, "amplitude", 2.5), 6, 1e-12);
    assert_near(number_at(scene, "amplitude", 5.9), 0, 0);
    scene_free(scene);
}

static void a_spline_follows_a_parabola_and_never_overshoots(void **state) {
    (void)state;
    Scene *scene = sonar_with("", "'amplitude': {'ease': 'spline', 'keys': [[0, 0], [1, 1], [3, "
                                  "9], [4, 16], [4.1, 50], [9, 51], [10, 51]]}");
    assert_near(number_at(scene, "amplitude", 1.5), 2.25, 1e-12);
    assert_near(number_at(scene, "amplitude", 2.5), 6.25, 1e-12);
    for (int step = 0; step < 1100; step++)
        assert_true(number_at(scene, "amplitude", step / 100.0) <=
                    number_at(scene, "amplitude", (step + 1) / 100.0) + 1e-12);
    scene_free(scene);
}

// Every key lies on a whole second.
static void a_spline_has_no_jump_in_velocity(void **state) {
    (void)state;
    static const char *const animations[] = {
        "'keys': [[0, 1], [1, 2], [3, 9], [4, 3]]",
        "'keys': [[0, 3], [1, 5], [3, 1], [4, 3]], 'repeat': true",
        "'keys': [[0, 1, 'in'], [1, 2], [2, 5, 'linear'], [3, 7], [4, 8, 'out'], [5, 9]]"};
    const double step = 1e-6;
    for (size_t i = 0; i < COUNT_OF(animations); i++) {
        char text[200];
        snprintf(text, sizeof text, "'amplitude': {'ease': 'spline', %s}", animations[i]);
        Scene *scene = sonar_with("", text);
        for (int second = 0; second <= 5; second++) {
            const double at_key = number_at(scene, "amplitude", second);
            assert_near((at_key - number_at(scene, "amplitude", second - step)) / step,
                        (number_at(scene, "amplitude", second + step) - at_key) / step, 1e-4);
        }
        scene_free(scene);
    }
}

static void repeating_steps_land_on_their_frames(void **state) {
    (void)state;
    Scene *scene = sonar_with(
        "", "'amplitude': {'keys': [[0, 0], [0.1, 1], [0.2, 0]], 'ease': 'step', 'repeat': true}");
    for (int frame = -600; frame < 600; frame++)
        assert_near(number_at(scene, "amplitude", scene_frame_time(scene, frame)),
                    (frame + 600) / 3 % 2, 0);
    scene_free(scene);
}

// The midpoint rule over the same animation of a parameter that is no rate.
static void a_rate_holds_the_integral_of_its_animation(void **state) {
    (void)state;
    static const char *const animations[] = {
        "7",
        "{'from': 3, 'per_second': -2}",
        "{'keys': [[2, 5]], 'repeat': true}",
        "{'keys': [[-1, 0], [0.5, 1], [2, 9], [2.5, 10]], 'ease': 'spline'}",
        "{'keys': [[0,0], [0.5,1], [0.7,3], [1,-1], [1.5,0]], 'ease': 'spline', 'repeat': true}",
        "{'keys': [[0, 4, 'in'], [1, 2], [1.5, 1, 'out'], [2, 9]], 'ease': 'spline'}",
        "{'keys': [[-1, 4], [0.5, -2], [2, 9]]}",
        "{'keys': [[0.5, 4], [1, -2], [2, 9]], 'ease': 'smooth'}",
        "{'keys': [[0.5, 4], [1, -2], [2, 9]], 'ease': 'step'}",
        "{'keys': [[0.5, 4], [1, -2], [2, 9]], 'repeat': true}",
        "{'keys': [[-3, 4], [-2.5, -2], [-1, 9]], 'ease': 'smooth', 'repeat': true}",
        "{'keys': [[0.5, 4], [1, -2], [2, 9]], 'ease': 'step', 'repeat': true}",
    };
    for (size_t i = 0; i < COUNT_OF(animations); i++) {
        char text[400];
        snprintf(text, sizeof text, "'speed': %s, 'amplitude': %s", animations[i], animations[i]);
        Scene *scene = sonar_with("'start_time': 3, 'fps': 7,", text);
        for (int sign = -1; sign <= 1; sign += 2) {
            const double step = sign / 1000.0;
            double sum = 0;
            for (int n = 0; n < 6000; n++) {
                assert_near(number_at(scene, "speed", n * step), sum, 1e-4);
                sum += number_at(scene, "amplitude", (n + 0.5) * step) * step;
            }
        }
        scene_free(scene);
    }
}

static void integrals_stay_precise_at_huge_times(void **state) {
    (void)state;
    Scene *scene = sonar_with("", "'speed': {'keys': [[0, 0], [1, 2], [2, 0]], 'repeat': true}");
    assert_near(number_at(scene, "speed", 1e8 + 0.5), 1e8 + 0.25, 1e-6);
    assert_near(number_at(scene, "speed", -1e8 - 0.5), -1e8 - 0.25, 1e-6);
    scene_free(scene);
}

static void audio_levels_are_followed_and_integrated(void **state) {
    (void)state;
    AudioLevels steps[] = {{{0, 0.5f}}, {{0, 1}}, {{0, 0.25f}}, {{1, 1, 1, 1}}};
    Soundtrack soundtrack = {.audio.steps = {steps, 4, 4}, .offset = 1 / 60.0};
    Arena arena = {0};
    Error error;
    assert_true(soundtrack_sum(&soundtrack, &arena, &error));
    const Track track = {TRACK_AUDIO, {{2}}, {{8}}, .soundtrack = &soundtrack, .band = 1};
    assert_near(track_value(&track, 0).at[0], 10, 1e-12);
    assert_near(track_value(&track, 0.5 / 60).at[0], 7, 1e-12);
    assert_near(track_value(&track, 9).at[0], 2, 0);
    for (int sign = -1; sign <= 1; sign += 2) {
        const double step = sign / 600.0;
        double sum = 0;
        for (int n = 0; n < 80; n++) {
            assert_near(track_integral(&track, n * step).at[0], sum, 1e-12);
            sum += track_value(&track, (n + 0.5) * step).at[0] * step;
        }
    }
    const Track bands = {TRACK_BANDS, .gain = {{1, 1, 1, 1}}, .soundtrack = &soundtrack};
    assert_near(track_value(&bands, 1 / 60.0).at[1], 0.25, 1e-12);
    assert_near(track_value(&bands, 2 / 60.0).at[3], 0.5, 1e-12);
    arena_free(&arena);
}

static void values_stay_in_range_outside_the_scene(void **state) {
    (void)state;
    Scene *scene = scene_from(
        "{'duration': 1, 'objects': ["
        "{'mesh': 'cube', 'effect': {'type': 'sonar', 'interval': {'from': 2, 'per_second': -1},"
        "  'direction': {'from': [2, 0, 0], 'per_second': [-1, 0, 0]}}},"
        "{'mesh': 'quad', 'effect': {'type': 'ocean', 'alpha': {'per_second': -0.5},"
        "  'pure_distance': {'from': [0, 2], 'per_second': [1, 0]}}}]}");
    assert_true(number_at(scene, "interval", 5) > 0);
    const Vec4 direction = parameter_at(scene, 0, "direction", 2);
    assert_true(vec3_length((Vec3){direction.x, direction.y, direction.z}) > 0);
    assert_near(parameter_at(scene, 1, "alpha", 1).x, 0.5, 0);
    assert_near(parameter_at(scene, 1, "alpha", 9).x, 0, 0);
    assert_near(parameter_at(scene, 1, "alpha", -9).x, 1, 0);
    const Vec4 distances = parameter_at(scene, 1, "pure_distance", 9);
    assert_true(distances.x < distances.y);
    scene_free(scene);
}

static void colours_are_mixed_and_then_decoded(void **state) {
    (void)state;
    const double middle = 0.21404114048223255; // sRGB's 0.5
    Scene *scene = scene_from(
        "{'color_space': 'linear', 'ambient': [0.5, 0, 1], 'fog': {}, "
        "'lights': [{'color': [0.5, 0.5, 0.5]}], 'objects': ["
        "{'mesh': 'cube', 'effect': {'type': 'unlit', 'color': {'keys': [[0, '#00000000'], "
        "  [2, '#FFFFFF']]}}},"
        "{'mesh': 'quad', 'effect': {'type': 'stage', 'grid_color': [0.5, 0.5, 0.5]}}]}");
    assert_near(parameter_at(scene, 0, "color", 1).x, middle, 1e-12);
    assert_near(parameter_at(scene, 0, "color", 1).w, 0.5, 0);
    assert_near(parameter_at(scene, 1, "grid_color", 1).x, 0.5, 0);
    FrameState frame_state;
    Error error;
    assert_true(scene_frame_state(scene, 0, &frame_state, &error));
    assert_near(frame_state.ambient.r, middle, 1e-12);
    assert_near(frame_state.fog.color.r, middle, 1e-12);
    assert_near(frame_state.lights[0].color.g, middle, 1e-12);
    scene_free(scene);
}

static void tiling_and_offset_animate(void **state) {
    (void)state;
    Scene *scene = scene_from("{'objects': [{'mesh': 'quad', 'effect': {'type': 'unlit', 'texture':"
                              "{'pattern': 'checker', 'tiling': {'keys': [[0, 1], [2, [3, 5]]]},"
                              " 'offset': {'per_second': [0.5, -1]}}}}]}");
    const TextureUse use = texture_at(scene, 0, "texture", 1);
    assert_vec3(((Vec3){use.tiling.x, use.tiling.y, 0}), 2, 3, 0);
    assert_vec3(((Vec3){use.offset.x, use.offset.y, 0}), 0.5, -1, 0);
    scene_free(scene);
}

static void an_exact_loop_takes_the_nearest_rate_that_closes(void **state) {
    (void)state;
    static const struct {
        const char *speed;
        double travel; // in 4 s, where the interval is 20
        int notes;
    } cases[] = {{"10", 40, 0},
                 {"12", 40, 1},
                 {"13", 60, 1},
                 {"-7", -20, 1},
                 {"2.5", 20, 1},
                 {"0", 0, 0},
                 {"{'keys': [[0, 0], [2, 24], [4, 0]]}", 40, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[100];
        snprintf(text, sizeof text, "'speed': %s", cases[i].speed);
        Scene *scene = sonar_with("'loop': 'exact', 'duration': 4,", text);
        assert_near(number_at(scene, "speed", 4), cases[i].travel, 1e-12);
        assert_int_equal(scene->note_count, cases[i].notes);
        scene_free(scene);
    }
}

static void an_exact_loop_closes_turns_and_sliding_textures(void **state) {
    (void)state;
    Scene *scene = scene_from(
        "{'loop': 'exact', 'duration': 2, 'start_time': 5, 'camera': {'orbit': {'per_second': "
        "170}},"
        "'objects': [{'mesh': 'quad', 'rotation': {'keys': [[5, [0, 0, 0]], [7, [0, 720, 0]]]},"
        "  'effect': {'type': 'unlit', 'texture': {'pattern': 'grid', 'wrap': 'mirror',"
        "             'offset': {'per_second': [0.6, 0]}}}}]}");
    assert_near(texture_at(scene, 0, "texture", 7).offset.x -
                    texture_at(scene, 0, "texture", 5).offset.x,
                2, 1e-12);
    FrameState start, end;
    Error error;
    assert_true(scene_frame_state(scene, 5, &start, &error) &&
                scene_frame_state(scene, 7, &end, &error));
    assert_near(vec3_length(vec3_sub(start.viewpoint.eye, end.viewpoint.eye)), 0, 1e-12);
    assert_string_equal(
        scene->notes[0],
        "test.json: camera.orbit: per_second is moved from 170 to 180 to close the loop");
    scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_are_eased_and_held),
        cmocka_unit_test(a_key_may_have_its_own_ease),
        cmocka_unit_test(a_spline_follows_a_parabola_and_never_overshoots),
        cmocka_unit_test(a_spline_has_no_jump_in_velocity),
        cmocka_unit_test(repeating_steps_land_on_their_frames),
        cmocka_unit_test(a_rate_holds_the_integral_of_its_animation),
        cmocka_unit_test(integrals_stay_precise_at_huge_times),
        cmocka_unit_test(audio_levels_are_followed_and_integrated),
        cmocka_unit_test(values_stay_in_range_outside_the_scene),
        cmocka_unit_test(colours_are_mixed_and_then_decoded),
        cmocka_unit_test(tiling_and_offset_animate),
        cmocka_unit_test(an_exact_loop_takes_the_nearest_rate_that_closes),
        cmocka_unit_test(an_exact_loop_closes_turns_and_sliding_textures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
