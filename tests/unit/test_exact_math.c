// The portable transcendental functions, against libm.
#include <float.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "core/math/exact_math.h"
#include "core/math/random.h"
#include "tests/support/scene_text.h"

static void sines_and_cosines_agree_with_libm(void **state) {
    (void)state;
    Random random = {1};
    for (int i = 0; i < 20000; i++) {
        const double turns = random_between(&random, -0.5, 0.5);
        assert_near(exact_sin(turns), sin(TAU * turns), 4 * DBL_EPSILON);
        assert_near(exact_cos(turns), cos(TAU * turns), 4 * DBL_EPSILON);
    }
    assert_near(exact_sin(1e12 + 0.125), M_SQRT1_2, DBL_EPSILON);
    assert_true(isnan(exact_sin(INFINITY)));
}

static void quarter_turns_are_exact(void **state) {
    (void)state;
    static const double sines[] = {0, 1, 0, -1};
    for (int quarter = -12; quarter <= 12; quarter++) {
        const double sine = exact_sin(quarter / 4.0), cosine = exact_cos(quarter / 4.0);
        assert_memory_equal(&sine, &sines[(quarter + 12) % 4], sizeof sine);
        assert_memory_equal(&cosine, &sines[(quarter + 13) % 4], sizeof cosine);
    }
}

static void powers_and_logarithms_agree_with_libm(void **state) {
    (void)state;
    Random random = {2};
    for (int i = 0; i < 20000; i++) {
        const double x = random_between(&random, -1, 1) * (i % 2 ? 1000 : 2), power = exp2(x);
        assert_near(exact_exp2(x) / power, 1, 2 * DBL_EPSILON);
        assert_near(exact_log2(power) / log2(power), 1, 4 * DBL_EPSILON);
        const double base = random_between(&random, 0.001, 4);
        assert_near(exact_pow(base, 2.4) / pow(base, 2.4), 1, 32 * DBL_EPSILON);
    }
    assert_true(exact_exp2(10) == 1024 && exact_log2(1024) == 10);
    assert_true(exact_exp2(-1e300) == 0 && isinf(exact_exp2(1e300)) && isnan(exact_exp2(NAN)));
    assert_true(exact_pow(0, 2) == 0 && exact_pow(0, 0) == 1 && isinf(exact_pow(0, -1)));
}

static void srgb_has_its_known_values_and_round_trips(void **state) {
    (void)state;
    assert_true(srgb_decode(0) == 0 && srgb_decode(1) == 1 && srgb_encode(1) == 1);
    assert_near(srgb_decode(0.5), 0.21404114048223255, 1e-15);
    for (int level = 0; level < 512; level++)
        assert_near(srgb_encode(srgb_decode(level / 255.0)), level / 255.0, 1e-14);
}

static void the_generator_gives_the_published_splitmix64_values(void **state) {
    (void)state;
    Random random = {0};
    assert_int_equal(random_bits(&random), 0xe220a8397b1dcdaf);
    assert_int_equal(random_bits(&random), 0x6e789e6aa1b965f4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sines_and_cosines_agree_with_libm),
        cmocka_unit_test(quarter_turns_are_exact),
        cmocka_unit_test(powers_and_logarithms_agree_with_libm),
        cmocka_unit_test(srgb_has_its_known_values_and_round_trips),
        cmocka_unit_test(the_generator_gives_the_published_splitmix64_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
