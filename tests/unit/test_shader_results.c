// What a shader gives where GLSL leaves it open, and that nothing about the CPU changes that.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "tests/support/random_shader.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/shader_rig.h"

static RigPicture picture;

static int clear_picture(void **state) {
    (void)state;
    picture = (RigPicture){0};
    return 0;
}

// Each is true. `zero` and `one` are floats and `none` an int, which the compiler cannot foresee.
static const char *const facts[] = {
    "unset == 0. && unset_list[none + 3] == 0.",
    "list[none + 1000] == 4. && list[none - 1] == 1. && vec3(5, 6, 7)[none + 9] == 7.",
    "(changed[none + 99] = 8., changed[5] == 8.)",
    "7 / none == -1 && 7u / uint(none) == 0xffffffffu && 7 % none == 7",
    "(none + int(0x80000000)) / (none - 1) == int(0x80000000)",
    "(none - 7) / 2 == -3 && (none - 7) % 2 == -1 && (none + 7) % (none - 2) == 1",
    "1 << (none + 33) == 2 && -8 >> (none + 34) == -2",
    ("int(1e20 * one) == 2147483520 && int(-1e20 * one) == int(0x80000000) && int(nan) < "
     "-2000000000"),
    "uint(1e20 * one) == 4294967168u && uint(3e9 * one) == 3000000000u && uint(-one) == ~0u",
    "min(nan, nan) == inf && max(nan, nan) == -inf",
    "min(nan, one) == 1. && min(one, nan) == 1. && max(nan, one) == 1. && max(one, nan) == 1.",
    "clamp(nan, .25, 1.) == .25 && smoothstep(0., 1., nan) == 0. && sign(nan) == 0.",
    "floatBitsToUint(nan) == 0x7fc00000u && floatBitsToUint(-nan) == 0x7fc00000u",
    ("(changed[none] = -nan, changed[1] = nan, floatBitsToUint(changed[none]) == "
     "floatBitsToUint(changed[1]))"),
    "pow(-2. * one, 3.) == -8. && pow(-2. * one, 2.) == 4. && pow(-4. * one, 1.5 * one) == 0.",
    "pow(zero, zero) == 1. && pow(zero, .01 * one) == 0. && isinf(pow(zero, -one))",
    "isnan(sqrt(-one)) && isnan(log(-one)) && log(zero) == -inf && isnan(exp(nan))",
    "exp(-200. * one) == 0. && exp(200. * one) == inf && tanh(inf) == 1. && tanh(-inf) == -1.",
    "isnan(asin(2. * one)) && acos(1.00001 * one) == 0. && atan(zero, zero) == 0.",
    "sin(inf) == 0. && cos(1e30 * one) == 1.",
    "mod(-.25 * one, 1.) == .75 && round(2.5 * one) == 2. && round(-3.5 * one) == -4.",
    "smoothstep(1., 0., .25 * one) > .8 && smoothstep(one, one, 2. * one) == 1.",
    "clamp(fract(inf), 0., 1.) == 0. && smoothstep(0., 1., fract(-1e-9 * one)) == 1.",
    "smoothstep(zero, 0., one) == 0. && smoothstep(zero, 0., -one) == 1.",
    "mix(1e30 * one, .1, one) == .1 && inf * 0. == 0.",
    "texture(image, vec2(one)) == vec4(0) && textureSize(image, none) == ivec2(1)",
};

// The same facts with values that differ between lanes, that are uniform but not known until the
// shader runs, and that are computed once a frame: each has code of its own.
static void corners_have_their_documented_results(void **state) {
    (void)state;
    static const char *const zeros[] = {"floor(gl_FragCoord.z)", "float(i)", "float(knob)"};
    for (size_t way = 0; way < COUNT_OF(zeros); way++) {
        char glsl[8192];
        FILE *out = fmemopen(glsl, sizeof glsl, "w");
        fprintf(out,
                "uniform int knob; uniform sampler2D image;\n"
                "void main() { for (int i = knob; i < 1; i++) {\n"
                "float zero = %s, one = zero + 1., inf = one / zero, nan = zero / zero;\n"
                "int none = int(zero); float unset, unset_list[9], changed[6];\n"
                "const float list[4] = float[](1., 2., 3., 4.);\n",
                zeros[way]);
        for (size_t i = 0; i < COUNT_OF(facts); i++)
            fprintf(out, "if (pixel.x == %zu) color = vec4(%s, nan, 0, 0);\n", i, facts[i]);
        fputs("} }\n", out);
        fclose(out);
        rig_draw_every_way(glsl, &picture);
        for (size_t i = 0; i < COUNT_OF(facts); i++)
            if (picture.color[i][0].real != 1 || picture.color[i][1].bits != 0)
                fail_msg("with %s, it is not so that %s", zeros[way], facts[i]);
    }
}

static void a_derivative_in_a_branch_sees_neighbours_take_it_too(void **state) {
    (void)state;
    rig_draw_every_way(
        "void main() { vec2 p = gl_FragCoord.xy;\n"
        "  if (pixel.y % 4 == 1) discard;\n"
        "  if (pixel.x % 3 != 0) return;\n"
        "  float h = 3. * p.x + exp2(p.y - .5); color = vec4(dFdx(h), dFdy(h), 1, 1);\n"
        "}",
        &picture);
    for (int i = 0; i < RIG_PIXELS; i++) {
        const int x = i % RIG_WIDTH, y = i / RIG_WIDTH;
        assert_int_equal(picture.kept[i], y % 4 != 1);
        if (picture.kept[i] && x % 3 == 0)
            assert_true(picture.color[i][0].real == 3 && picture.color[i][1].real == 1 << (y & ~1));
    }
}

static void lanes_that_are_not_live_still_help_with_derivatives(void **state) {
    (void)state;
    for (int i = 0; i < RIG_PIXELS; i++)
        picture.dead[i] = i % 2;
    rig_draw_every_way("void main() { float sum = 0.;\n"
                       "  for (int i = 0; i < pixel.x; i++) sum += 5.;\n"
                       "  color = vec4(dFdx(sum)); }",
                       &picture);
    for (int i = 0; i < RIG_PIXELS; i++)
        assert_true(picture.kept[i] == !(i % 2) && (i % 2 || picture.color[i][0].real == 5));
}

static void a_uniform_return_within_a_varying_branch_skips_the_rest(void **state) {
    (void)state;
    rig_draw("uniform int knob; void main() {\n"
             "  if (pixel.x > 0) { if (knob < 1) { if (knob < 2) return; } color.r = 1.; }\n"
             "  color.g = 1.; }",
             &picture);
    assert_true(picture.color[0][1].real == 1);
    assert_true(picture.color[1][0].real == 0 && picture.color[1][1].real == 0);
}

// Short ones are read through registers, and long ones from memory.
static void each_lane_reads_its_own_item_of_a_shared_array(void **state) {
    (void)state;
    rig_draw_every_way("uniform int knob; void main() {\n"
                       "  float a[5], b[32], c[33], d[129];\n"
                       "  for (int i = knob; i < 129; i++) {\n"
                       "    a[i % 5] = float(i % 5); b[i % 32] = float(i % 32);\n"
                       "    c[i % 33] = float(i % 33); d[i] = float(i); }\n"
                       "  int n = 7 * (pixel.x + 32 * pixel.y);\n"
                       "  color = vec4(a[n % 5], b[n % 32], c[n % 33], d[n % 129]); }",
                       &picture);
    static const int lengths[] = {5, 32, 33, 129};
    for (int i = 0; i < RIG_PIXELS; i++)
        for (int c = 0; c < 4; c++)
            assert_true(picture.color[i][c].real == 7 * i % lengths[c]);
}

static void random_shaders_give_the_same_bits_every_way(void **state) {
    (void)state;
    Texture texture;
    rig_make_texture(&texture, 13, 16, WRAP_REPEAT, FILTER_TRILINEAR, 1);
    picture.textures[0] = (TextureBinding){{&texture}, .tiling = {1, 1}};
    const char *range = getenv("SHADER_SEEDS") ?: "1-2";
    char *dash;
    for (long seed = strtol(range, &dash, 10); seed <= labs(strtol(dash, NULL, 10)); seed++) {
        char *glsl = random_shader(seed, true);
        picture.uniforms[0].integer = 2 + seed % 3;
        for (int i = 0; i < RIG_PIXELS; i++)
            picture.dead[i] = i * 7 % 23 < 5;
        rig_draw_every_way(glsl, &picture);
        free(glsl);
    }
    texture_free(&texture);
}

static void usage_tells_what_can_matter(void **state) {
    (void)state;
    const Bytes spirv = rig_spirv(
        "struct Lamp { vec3 at; float power[2]; }; uniform Lamp lamps[2];\n"
        "uniform float gain = 2.5; uniform bool fancy; uniform sampler2D plain, detail;\n"
        "in vec4 given;\n"
        "void main() { float idle = lamps[0].at.x * given.w;\n"
        "  color = vec4(given.x, gain, 3, lamps[1].power[1] * textureLod(plain, given.yy, 0.).r);\n"
        "  if (fancy && texture(detail, given.zz).r > 0.) discard; }");
    for (uint32_t fancy = 0; fancy < 2; fancy++) {
        Error error;
        const FixedUniform fixed = {"fancy", &(Word){.bits = fancy}};
        Program *program = program_translate(
            &(ProgramSource){spirv.items, spirv.count, &fixed, .fixed_count = 1}, &error);
        assert_non_null(program);
        const ShaderVariable *uniforms = program_interface(program)->uniforms.items;
        const ProgramUsage *usage = program_usage(program);
        assert_string_equal(uniforms[3].name, "lamps[1].power");
        assert_true(uniforms[3].offset == 8 && uniforms[3].length == 2);
        assert_true(uniforms[4].initial->real == 2.5f);
        assert_memory_equal(usage->uniforms, ((bool[]){0, 0, 0, 1, 1, 0}), 6);
        assert_memory_equal(usage->inputs, ((bool[]){1, 1, fancy, 0}), 4);
        assert_memory_equal(usage->operands, ((bool[]){0, 1, fancy, 0}), 4);
        assert_true(usage->textures[0] && !usage->mipmaps[0] && usage->textures[1] == fancy);
        assert_true(usage->discards == fancy && usage->derivatives == fancy);
        assert_true(
            usage->outputs[0].kind == ORIGIN_INPUT && usage->outputs[1].kind == ORIGIN_UNIFORM &&
            usage->outputs[2].kind == ORIGIN_CONSTANT && usage->outputs[3].kind == ORIGIN_COMPUTED);
        program_free(program);
    }
    free(spirv.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(corners_have_their_documented_results, clear_picture),
        cmocka_unit_test_setup(a_derivative_in_a_branch_sees_neighbours_take_it_too, clear_picture),
        cmocka_unit_test_setup(lanes_that_are_not_live_still_help_with_derivatives, clear_picture),
        cmocka_unit_test_setup(random_shaders_give_the_same_bits_every_way, clear_picture),
        cmocka_unit_test_setup(a_uniform_return_within_a_varying_branch_skips_the_rest,
                               clear_picture),
        cmocka_unit_test_setup(each_lane_reads_its_own_item_of_a_shared_array, clear_picture),
        cmocka_unit_test(usage_tells_what_can_matter),
    };
    return cmocka_run_group_tests(tests, rig_enter, scratch_leave);
}
