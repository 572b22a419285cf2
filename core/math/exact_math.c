// Each function reduces its argument exactly, then sums a Taylor series until the next term is
// below the last place. The compiler rounds the constant divisions as the CPU would.
#include "core/math/exact_math.h"

#include "core/base/memory.h"
#include "core/math/vector.h"

static double polynomial(const double *coefficients, size_t count, double x) {
    double sum = 0;
    while (count--)
        sum = sum * x + coefficients[count];
    return sum;
}

// The sine of `turns` plus a number of quarter turns.
static double shifted_sine(double turns, int shift) {
    static const double sine[] = {1,
                                  -1 / 6.,
                                  1 / 120.,
                                  -1 / 5040.,
                                  1 / 362880.,
                                  -1 / 39916800.,
                                  1 / 6227020800.,
                                  -1 / 1307674368000.,
                                  1 / 355687428096000.};
    static const double cosine[] = {1,
                                    -1 / 2.,
                                    1 / 24.,
                                    -1 / 720.,
                                    1 / 40320.,
                                    -1 / 3628800.,
                                    1 / 479001600.,
                                    -1 / 87178291200.,
                                    1 / 20922789888000.};
    if (!isfinite(turns))
        return NAN;
    const double within_half = turns - round(turns), quarters = round(4 * within_half);
    const double x = TAU * (within_half - quarters / 4);
    const int quadrant = ((int)quarters + shift + 4) % 4;
    const double value = quadrant % 2 ? polynomial(cosine, COUNT_OF(cosine), x * x)
                                      : x * polynomial(sine, COUNT_OF(sine), x * x);
    return quadrant < 2 ? value + 0 : 0 - value; // never -0
}

double exact_sin(double turns) {
    return shifted_sine(turns, 0);
}

double exact_cos(double turns) {
    return shifted_sine(turns, 1);
}

// Halving the angle three times leaves a tangent below 0.1, for which the series is short.
double exact_atan2(double y, double x) {
    const double across = fabs(x), up = fabs(y);
    double slope = fmax(across, up) > 0 ? fmin(across, up) / fmax(across, up) : 0, sum = 0;
    for (int i = 0; i < 3; i++)
        slope /= 1 + sqrt(1 + slope * slope);
    for (int n = 17; n > 0; n -= 2)
        sum = 1.0 / n - slope * slope * sum;
    double turns = 8 * slope * sum / TAU;
    turns = up > across ? 0.25 - turns : turns;
    turns = x < 0 ? 0.5 - turns : turns;
    return y < 0 ? -turns : turns;
}

double exact_exp2(double x) {
    static const double series[] = {1,
                                    1,
                                    1 / 2.,
                                    1 / 6.,
                                    1 / 24.,
                                    1 / 120.,
                                    1 / 720.,
                                    1 / 5040.,
                                    1 / 40320.,
                                    1 / 362880.,
                                    1 / 3628800.,
                                    1 / 39916800.,
                                    1 / 479001600.,
                                    1 / 6227020800.};
    if (isnan(x))
        return x;
    const double bounded = scalar_clamp(x, -2000, 2000), whole = round(bounded);
    return ldexp(polynomial(series, COUNT_OF(series), (bounded - whole) * M_LN2), (int)whole);
}

// ln m = 2 atanh((m - 1) / (m + 1)), with the mantissa m between sqrt(1/2) and sqrt(2).
double exact_log2(double x) {
    static const double series[] = {1,       1 / 3.,  1 / 5.,  1 / 7.,  1 / 9., 1 / 11.,
                                    1 / 13., 1 / 15., 1 / 17., 1 / 19., 1 / 21.};
    if (!isfinite(x))
        return x;
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa < M_SQRT1_2) {
        mantissa *= 2;
        exponent--;
    }
    const double ratio = (mantissa - 1) / (mantissa + 1);
    return exponent + 2 * M_LOG2E * ratio * polynomial(series, COUNT_OF(series), ratio * ratio);
}

double exact_pow(double base, double exponent) {
    if (exponent == 0)
        return 1;
    if (base == 0)
        return exponent > 0 ? 0 : INFINITY;
    return exact_exp2(exponent * exact_log2(base));
}

double srgb_decode(double encoded) {
    if (encoded <= 0.04045)
        return encoded / 12.92;
    return exact_pow(1 + (encoded - 1) / 1.055, 2.4);
}

double srgb_encode(double linear) {
    if (linear <= 0.0031308)
        return linear * 12.92;
    return 1 + 1.055 * (exact_pow(linear, 1 / 2.4) - 1);
}
