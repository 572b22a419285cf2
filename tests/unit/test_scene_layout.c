// What a loaded scene holds: its times, camera, poses, copies and materials.
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include "core/scene/poses.h"
#include "tests/support/scene_text.h"

#include <cmocka.h>

static FrameState frame_state_at(const Scene *scene, double time) {
    FrameState frame_state;
    Error error;
    assert_true(scene_frame_state(scene, time, &frame_state, &error));
    return frame_state;
}

static Viewpoint camera_of(const char *keys) {
    Scene *scene = scene_from("{'camera': {%s}}", keys);
    const Viewpoint view = frame_state_at(scene, 0).viewpoint;
    scene_free(scene);
    return view;
}

static Affine transform_at(const Scene *scene, int object, double time) {
    ScenePoses poses;
    Error error;
    assert_true(scene_poses_create(&poses, scene, &error) &&
                scene_poses_update(&poses, time, &error));
    const Affine transform = poses.of_object[object]->transform;
    scene_poses_free(&poses);
    return transform;
}

static Affine transform_of(const char *keys, double time) {
    Scene *scene = scene_from("{'objects': [{'mesh': 'cube', %s}]}", keys);
    const Affine transform = transform_at(scene, 0, time);
    scene_free(scene);
    return transform;
}

static void an_empty_scene_has_the_defaults(void **state) {
    (void)state;
    Scene *scene = scene_from("{}");
    assert_string_equal(scene->name, "test");
    assert_true(scene->format.width == 1920 && scene->format.height == 1080);
    assert_true(scene->format.depth == 8 && !scene->format.has_alpha);
    assert_int_equal(scene->frame_count, 120);
    assert_int_equal(scene->antialias, ANTIALIAS_FULL);
    assert_int_equal(scene->motion_blur.samples, 1);
    assert_false(scene->camera_moves || scene->has_camera_effect || scene->output);
    const FrameState frame_state = frame_state_at(scene, 0);
    assert_vec3(frame_state.viewpoint.eye, 0, 1, -10);
    assert_vec3(frame_state.viewpoint.right, 1, 0, 0);
    assert_near(frame_state.viewpoint.half_height, 1 / sqrt(3), 1e-15);
    assert_int_equal(frame_state.light_count, 1);
    assert_vec3(frame_state.lights[0].direction, -0.3214, -0.766, 0.5567);
    assert_false(frame_state.fog.density > 0 || frame_state.post.hdr || frame_state.post.has_bloom);
    scene_free(scene);
}

static void rates_are_exact_ratios_and_durations_round_up(void **state) {
    (void)state;
    static const struct {
        const char *keys;
        int numerator, denominator, frames;
    } cases[] = {
        {"'duration': 2", 30, 1, 60},
        {"'duration': 2, 'fps': 24", 24, 1, 48},
        {"'duration': 0.1", 30, 1, 3},
        {"'duration': 1.1, 'fps': 50", 50, 1, 55},
        {"'duration': 2.01", 30, 1, 61},
        {"'duration': 1e-9", 30, 1, 1},
        {"'duration': 1.001, 'fps': 29.97", 30000, 1001, 30},
        {"'frames': 30.0, 'fps': 23.976", 24000, 1001, 30},
        {"'fps': 59.94", 60000, 1001, 240},
        {"'fps': '60000/2002'", 30000, 1001, 120},
        {"'fps': 12.5", 25, 2, 50},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene *scene = scene_from("{%s}", cases[i].keys);
        assert_int_equal(scene->fps.numerator, cases[i].numerator);
        assert_int_equal(scene->fps.denominator, cases[i].denominator);
        assert_int_equal(scene->frame_count, cases[i].frames);
        scene_free(scene);
    }
    Scene *scene = scene_from("{'fps': 29.97, 'first_frame': 1001, 'start_time': -2}");
    assert_near(scene_frame_time(scene, 1031), -0.999, 1e-15);
    scene_free(scene);
}

static void sections_switch_their_features_on(void **state) {
    (void)state;
    Scene *scene = scene_from("{'post': {'bloom': {}}, 'motion_blur': {}, 'lights': 'none',"
                              "'background': {'keys': [[0, '#000000'], [1, 'Transparent']]}}");
    const FrameState frame_state = frame_state_at(scene, 0);
    assert_true(frame_state.post.has_bloom && frame_state.post.hdr && scene->format.has_alpha);
    assert_near(frame_state.post.bloom.radius, 0.05, 0);
    assert_true(scene->motion_blur.samples == 8 && scene->motion_blur.shutter == 180);
    assert_int_equal(frame_state.light_count, 0);
    scene_free(scene);

    scene = scene_from("{'post': {'exposure': {'per_second': 1}, 'bloom': null},"
                       "'background': {'per_second': [0.1, 0, 0]}}");
    assert_true(frame_state_at(scene, 0).post.hdr);
    assert_false(frame_state_at(scene, 0).post.has_bloom || scene->format.has_alpha);
    scene_free(scene);
}

static void the_camera_orbits_as_a_rotation_about_y(void **state) {
    (void)state;
    const Viewpoint view = camera_of("'position': [1, 2, -2], 'look_at': [1, 2, 3], 'orbit': 90");
    assert_vec3(view.eye, -4, 2, 3);
    assert_vec3(view.forward, 1, 0, 0);
    assert_vec3(view.right, 0, 0, -1);
    assert_vec3(view.up, 0, 1, 0);
}

static void the_camera_looks_straight_down_and_up(void **state) {
    (void)state;
    assert_vec3(camera_of("'position': [0, 5, 0]").up, 0, 0, 1);
    assert_vec3(camera_of("'position': [0, 5, 0]").right, 1, 0, 0);
    assert_vec3(camera_of("'position': [0, -5, 0]").up, 0, 0, -1);
    assert_vec3(camera_of("'position': [0, 5, 0], 'orbit': 90").up, 1, 0, 0);
    assert_vec3(camera_of("'position': [0, 5, 0], 'up': [-3, 0, 0]").up, -1, 0, 0);
    const Viewpoint flat = camera_of("'ortho_size': 3, 'near': -5");
    assert_true(flat.orthographic && flat.half_height == 3 && flat.near == -5);
}

static void a_camera_that_becomes_impossible_later_says_when(void **state) {
    (void)state;
    Scene *scene =
        scene_from("{'camera': {'position': {'keys': [[0, [0, 0, -9]], [9, [0, 0, 0]]]}}}");
    FrameState frame_state;
    Error error;
    assert_true(scene->camera_moves);
    assert_false(scene_frame_state(scene, 9, &frame_state, &error));
    assert_non_null(strstr(error.message, "at t = 9: its position is its look_at"));
    scene_free(scene);
}

static void turn(double *a, double *b, double degrees) {
    const double angle = degrees * M_PI / 180, first = *a;
    *a = first * cos(angle) - *b * sin(angle);
    *b = first * sin(angle) + *b * cos(angle);
}

static void objects_are_scaled_then_turned_about_z_x_y_then_moved(void **state) {
    (void)state;
    assert_vec3(transform_of("'rotation': [0, 90, 0]", 0).z, 1, 0, 0);
    assert_vec3(transform_of("'rotation': [90, 0, 0]", 0).z, 0, -1, 0);
    assert_vec3(transform_of("'rotation': [0, 0, 90]", 0).x, 0, 1, 0);
    const Affine map =
        transform_of("'scale': [2, -3, 4], 'rotation': [20, 50, -70], 'position': [5, 6, 7]", 0);
    Vec3 p = {0.3 * 2, 0.7 * -3, 1.1 * 4};
    turn(&p.x, &p.y, -70);
    turn(&p.y, &p.z, 20);
    turn(&p.z, &p.x, 50);
    assert_vec3(affine_point(&map, (Vec3){0.3, 0.7, 1.1}), p.x + 5, p.y + 6, p.z + 7);
}

static void a_scale_passes_through_zero(void **state) {
    (void)state;
    for (int time = 0; time <= 2; time++)
        assert_vec3(transform_of("'scale': {'keys': [[0, 1], [2, -1]]}", time).y, 0, 1 - time, 0);
}

static void a_grid_is_centred_and_follows_its_object(void **state) {
    (void)state;
    Scene *scene = scene_from("{'objects': [{'mesh': 'cube', 'position': {'per_second': [1, 0, 0]},"
                              "'repeat': {'count': [3, 2, 2], 'spacing': [2, 5, 4]}}]}");
    assert_int_equal(scene->object_count, 12);
    assert_vec3(transform_at(scene, 0, 0).origin, -2, 0, -2);
    assert_vec3(transform_at(scene, 11, 10).origin, 12, 5, 2);
    scene_free(scene);
}

static Scene *city(int seed) {
    return scene_from(
        "{'objects': [{'mesh': 'cube', 'position': [0, 3, 0], 'repeat': {"
        "'count': [40, 1, 40], 'spacing': 4, 'anchor': 'base', 'shift': [1, 0, 0],"
        "'turn': [0, 10, 0], 'grow': 2, 'stretch': [1, 9, 1], 'bias': 3, 'seed': %d}}]}",
        seed);
}

static void a_city_stands_on_the_ground_and_varies_within_its_bounds(void **state) {
    (void)state;
    Scene *scene = city(1), *again = city(1), *other = city(2);
    double mean_stretch = 0, furthest = 0;
    for (int i = 0; i < 1600; i++) {
        const Affine map = scene->objects[i].pose.transform;
        const double size = vec3_length(map.x), stretch = map.y.y / size;
        assert_near(affine_point(&map, (Vec3){0.5, -0.5, 0.5}).y, 3, 1e-12);
        assert_near(size, 1.5, 0.5 + 1e-12);
        assert_near(vec3_length(map.z), size, 1e-12);
        assert_near(stretch, 5, 4 + 1e-12);
        assert_near(atan2(map.z.x, map.z.z) * 180 / M_PI, 0, 10);
        assert_memory_equal(&map, &again->objects[i].pose.transform, sizeof map);
        assert_true(map.y.y != other->objects[i].pose.transform.y.y);
        mean_stretch += stretch / 1600;
        furthest = fmax(furthest, fabs(map.origin.x - (i % 40 - 19.5) * 4));
    }
    assert_near(mean_stretch, 1 + 8 / 4.0, 0.2); // the mean of a cube over 0 to 1 is a quarter
    assert_near(furthest, 0.99, 0.01);
    scene_free(scene);
    scene_free(again);
    scene_free(other);
}

static void equal_effects_meshes_and_textures_are_shared(void **state) {
    (void)state;
    Scene *scene = scene_from(
        "{'effects': {'red': {'type': 'unlit', 'color': '#ff0000', 'texture': 'checker'}},"
        "'objects': [{'mesh': 'cube', 'effect': 'red'},"
        "{'mesh': {'type': 'Cube', 'segments': 1},"
        " 'effect': {'texture': {'pattern': 'checker'}, 'color': [1, 0, 0], 'type': 'Unlit'}},"
        "{'mesh': 'quad', 'effect': {'extends': 'red', 'texture': {'tiling': 2}}}]}");
    assert_int_equal(scene->material_count, 2);
    assert_int_equal(scene->objects[0].material, scene->objects[1].material);
    assert_ptr_equal(scene->objects[0].mesh, scene->objects[1].mesh);
    assert_ptr_equal(texture_at(scene, 0, "texture", 0).texture,
                     texture_at(scene, 2, "texture", 0).texture);
    assert_near(texture_at(scene, 2, "texture", 0).tiling.y, 2, 0);
    scene_free(scene);
}

static void the_effect_that_draws_an_object_gives_its_defaults(void **state) {
    (void)state;
    static const char objects[] =
        "'objects': [{'mesh': 'quad', 'effect': 'ocean'}, {'mesh': 'cube'},"
        "{'mesh': 'cube', 'effect': 'holdout'}, {'mesh': 'cube', 'blend': 'additive', 'reflect': "
        "false}]";
    Scene *own = scene_from("{%s}", objects);
    assert_true(own->objects[0].blend == BLEND_ALPHA && !own->objects[0].reflect);
    assert_true(own->objects[1].blend == BLEND_OPAQUE && own->objects[1].reflect);
    assert_string_equal(own->materials[own->objects[1].material].type->name, "lambert");
    scene_free(own);

    Scene *swept = scene_from("{'camera': {'effect': 'sonar'}, %s}", objects);
    assert_true(swept->has_camera_effect && swept->material_count == 1);
    assert_string_equal(swept->materials[swept->objects[0].material].type->name, "sonar");
    assert_string_equal(swept->materials[swept->objects[2].material].type->name, "sonar");
    assert_int_equal(swept->objects[0].blend, BLEND_OPAQUE);
    assert_true(swept->objects[3].blend == BLEND_ADDITIVE && !swept->objects[3].reflect);
    scene_free(swept);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_scene_has_the_defaults),
        cmocka_unit_test(rates_are_exact_ratios_and_durations_round_up),
        cmocka_unit_test(sections_switch_their_features_on),
        cmocka_unit_test(the_camera_orbits_as_a_rotation_about_y),
        cmocka_unit_test(the_camera_looks_straight_down_and_up),
        cmocka_unit_test(a_camera_that_becomes_impossible_later_says_when),
        cmocka_unit_test(objects_are_scaled_then_turned_about_z_x_y_then_moved),
        cmocka_unit_test(a_scale_passes_through_zero),
        cmocka_unit_test(a_grid_is_centred_and_follows_its_object),
        cmocka_unit_test(a_city_stands_on_the_ground_and_varies_within_its_bounds),
        cmocka_unit_test(equal_effects_meshes_and_textures_are_shared),
        cmocka_unit_test(the_effect_that_draws_an_object_gives_its_defaults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
