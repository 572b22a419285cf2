// GLSL's functions, as compiled, against double precision.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

#include "core/compiler/ir/ir.h"
#include "core/math/random.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/shader_rig.h"

typedef struct {
    const char *glsl; // of x and y
    double (*unary)(double);
    double (*binary)(double, double);
    double low, high; // of x; spread by ratio if both are positive
    double absolute, relative;
    double y_reach;
} Claim;

static double inverse_sqrt(double x) {
    return 1 / sqrt(x);
}

static const Claim claims[] = {
    {"sin(x)", sin, NULL, -7, 7, 4e-7, 0, 0},
    {"sin(x)", sin, NULL, 1e-30, 1, 0, 2e-7, 0},
    {"sin(x)", sin, NULL, 1, 1e15, 4e-7, 0, 0},
    {"cos(x)", cos, NULL, -3e5, 3e5, 4e-7, 0, 0},
    {"cos(x)", cos, NULL, 1e-3, 1e15, 4e-7, 0, 0},
    {"tan(x)", tan, NULL, -1.4, 1.4, 0, 2e-6, 0},
    {"asin(x)", asin, NULL, -1, 1, 0, 6e-7, 0},
    {"acos(x)", acos, NULL, -1, 1, 0, 6e-7, 0},
    {"atan(x)", atan, NULL, 1e-20, 1e20, 0, 5e-7, 0},
    {"atan(x, y)", NULL, atan2, -9, 9, 0, 5e-7, 9},
    {"exp2(x)", exp2, NULL, -126, 127.9, 0, 3e-7, 0},
    {"exp(x)", exp, NULL, -2, 2, 0, 5e-7, 0},
    {"exp(x)", exp, NULL, -87, 88, 0, 6e-6, 0},
    {"log2(x)", log2, NULL, 2e-38, 3e38, 0, 3e-7, 0},
    {"log2(x)", log2, NULL, 0.5, 2, 0, 3e-7, 0},
    {"log(x)", log, NULL, 1e-3, 1e3, 0, 4e-7, 0},
    {"pow(x, y)", NULL, pow, 1e-2, 1e2, 0, 3e-6, 3},
    {"pow(x, y)", NULL, pow, 0.9, 1.1, 0, 1.5e-5, 500},
    {"inversesqrt(x)", inverse_sqrt, NULL, 1e-30, 1e30, 0, 1.5e-7, 0},
    {"sinh(x)", sinh, NULL, 1e-6, 80, 0, 6e-6, 0},
    {"cosh(x)", cosh, NULL, -80, 80, 0, 6e-6, 0},
    {"tanh(x)", tanh, NULL, 1e-6, 1e6, 0, 4e-6, 0},
    {"asinh(x)", asinh, NULL, 1e-6, 1e18, 0, 4e-6, 0},
    {"acosh(x)", acosh, NULL, 1.01, 1e18, 0, 2e-6, 0},
    {"atanh(x)", atanh, NULL, -0.999, 0.999, 0, 4e-6, 0},
    {"round(x)", nearbyint, NULL, 1e-2, 1e9, 0, 0, 0},
    {"trunc(x)", trunc, NULL, -1e7, 1e7, 0, 0, 0},
    {"ceil(x)", ceil, NULL, -99, 99, 0, 0, 0},
};

enum { CLAIMS = COUNT_OF(claims) };

static float pick(Random *random, const Claim *claim) {
    return claim->low > 0 ? exp(random_between(random, log(claim->low), log(claim->high)))
                          : random_between(random, claim->low, claim->high);
}

static void check_pixel(const Claim *claim, const Word given[4], float result) {
    const double x = given[0].real, y = given[1].real;
    const double exact = claim->unary ? claim->unary(x) : claim->binary(x, y);
    if (!(fabs(result - exact) <= claim->absolute + claim->relative * fabs(exact)))
        fail_msg("%s of %.9g and %.9g is %.9g, not %.9g", claim->glsl, x, y, result, exact);
}

static void each_function_is_as_close_as_it_claims(void **state) {
    (void)state;
    static RigPicture picture;
    char glsl[4096];
    FILE *out = fmemopen(glsl, sizeof glsl, "w");
    fputs("in vec4 given; uniform int claim; void main() { float x = given.x, y = given.y;\n", out);
    for (int i = 0; i < CLAIMS; i++)
        fprintf(out, "if (claim == %d) color.r = %s;\n", i, claims[i].glsl);
    fputs("}\n", out);
    fclose(out);
    Error error;
    Program *program = rig_translate(glsl, &error);
    assert_non_null(program);
    Random random = {1};
    for (int round = 0; round < 40 * CLAIMS; round++) {
        const Claim *claim = &claims[picture.uniforms[0].integer = round % CLAIMS];
        for (int i = 0; i < RIG_PIXELS; i++) {
            picture.given[i][0].real = pick(&random, claim);
            picture.given[i][1].real = random_between(&random, -claim->y_reach, claim->y_reach);
        }
        assert_true(rig_run(program, 1, &picture, &error));
        for (int i = 0; i < RIG_PIXELS; i++)
            check_pixel(claim, picture.given[i], picture.color[i][0].real);
    }
    program_free(program);
}

static Word evaluate(Op op, Word a) {
    return operation_evaluate(op, (Word[3]){a});
}

// sqrt(1 - s * s) would otherwise be NaN now and then.
static void the_sine_peaks_at_exactly_one(void **state) {
    (void)state;
    for (Word x = {1.56f}; x.real < 1.58f; x.bits++)
        assert_true(evaluate(OP_SIN, x).real <= 1);
    assert_true(evaluate(OP_SIN, (Word){M_PI_2}).real == 1);
    assert_true(evaluate(OP_COS, (Word){0}).real == 1);
}

static void halves_convert_exactly_and_round_to_even(void **state) {
    (void)state;
    for (uint32_t half = 0; half < 0x7c00; half++) {
        const int exponent = half >> 10, fraction = half & 0x3ff;
        const float value = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
        const float halfway = value + ldexp(1, (exponent ? exponent : 1) - 26);
        assert_true(evaluate(OP_FROM_HALF, (Word){.bits = half}).real == value);
        assert_int_equal(evaluate(OP_TO_HALF, (Word){-value}).bits, half | 0x8000);
        assert_int_equal(evaluate(OP_TO_HALF, (Word){halfway}).bits, half + half % 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_function_is_as_close_as_it_claims),
        cmocka_unit_test(the_sine_peaks_at_exactly_one),
        cmocka_unit_test(halves_convert_exactly_and_round_to_even),
    };
    return cmocka_run_group_tests(tests, rig_enter, scratch_leave);
}
