// The vector functions against libm, and against themselves at every other width.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/base/memory.h"
#include "core/math/exact_math.h"
#include "core/math/random.h"
#include "tests/support/lanes_probe.h"

enum { COUNT = 1 << 14 };

static float first[COUNT], second[COUNT], results[COUNT];

static void fill(double low, double high) {
    Random random = {7};
    for (int i = 0; i < COUNT; i++) {
        first[i] = random_between(&random, low, high);
        second[i] = random_between(&random, low, high);
    }
}

static double exact(Probe probe, double x, double other) {
    switch (probe) {
    case PROBE_FLOOR:
        return floor(x);
    case PROBE_LOG2:
        return log2(x);
    case PROBE_EXP2:
        return exp2(x);
    case PROBE_SIN:
        return sin(TAU * x);
    case PROBE_ATAN2:
        return atan2(x, other);
    case PROBE_SRGB_ENCODE:
        return x <= 0.0031308 ? 12.92 * x : 1.055 * pow(x, 1 / 2.4) - 0.055;
    default:
        return x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4);
    }
}

static void each_is_as_close_to_libm_as_it_claims(void **state) {
    (void)state;
    static const struct {
        Probe probe;
        double low, high, absolute, relative;
    } claims[] = {
        {PROBE_FLOOR, -9, 9, 0, 0},         {PROBE_FLOOR, -1e10, 1e10, 0, 0},
        {PROBE_LOG2, 1e-6, 2, 0, 1.3e-6},   {PROBE_LOG2, 1, 1e20, 0, 1.3e-6},
        {PROBE_EXP2, -60, 60, 0, 2.5e-7},   {PROBE_SIN, -1, 1, 1.5e-6, 0},
        {PROBE_ATAN2, -5, 5, 3e-6, 0},      {PROBE_SRGB_ENCODE, 0, 1, 1e-6, 0},
        {PROBE_SRGB_DECODE, 0, 1, 1e-6, 0},
    };
    for (size_t k = 0; k < COUNT_OF(claims); k++) {
        fill(claims[k].low, claims[k].high);
        ISA_SELECT(lanes_probe)(claims[k].probe, first, second, results, COUNT);
        for (int i = 0; i < COUNT; i++) {
            const double wanted = exact(claims[k].probe, first[i], second[i]);
            if (!(fabs(results[i] - wanted) <=
                  claims[k].absolute + claims[k].relative * fabs(wanted)))
                fail_msg("claim %zu at %.9g: %.9g, not %.9g", k, first[i], results[i], wanted);
        }
    }
}

static void every_width_gives_the_same_bits_even_at_the_extremes(void **state) {
    (void)state;
    static const float extremes[] = {0,       -0.0f,    1,     -1,       0.5f,      1e-45f, -1e-30f,
                                     0x1p23f, -0x1p31f, 3e38f, INFINITY, -INFINITY, NAN};
    static float expected[COUNT];
    fill(-100, 100);
    for (size_t i = 0; i < COUNT_OF(extremes) * COUNT_OF(extremes); i++) {
        first[i] = extremes[i / COUNT_OF(extremes)];
        second[i] = extremes[i % COUNT_OF(extremes)];
    }
    Error error;
    for (Probe probe = 0; probe < PROBE_COUNT; probe++) {
        lanes_probe_baseline(probe, first, second, expected, COUNT);
        for (Isa isa = ISA_BASELINE; isa < ISA_COUNT && isa_force(isa_name(isa), &error); isa++) {
            ISA_SELECT(lanes_probe)(probe, first, second, results, COUNT);
            for (int i = 0; i < COUNT; i++)
                if (!(isnan(results[i]) && isnan(expected[i])))
                    assert_memory_equal(&results[i], &expected[i], sizeof(float));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_is_as_close_to_libm_as_it_claims),
        cmocka_unit_test(every_width_gives_the_same_bits_even_at_the_extremes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
