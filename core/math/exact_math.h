// Transcendental functions made of IEEE 754 basic operations, so that they give the same bits on
// every machine. libm's do not, and must not reach a pixel; its sqrt, floor, ceil, round, fabs,
// fmod, fmin, fmax, ldexp and frexp are exact and may. Errors are a few units in the last place.
#pragma once

#define TAU 6.283185307179586

// Angles are in turns, which reduce exactly. Multiples of a quarter give exactly 0, 1 or -1.
double exact_sin(double turns);
double exact_cos(double turns);
double exact_atan2(double y, double x); // from -1/2 to 1/2; the origin gives 0

double exact_exp2(double x);
double exact_log2(double x);                    // x > 0
double exact_pow(double base, double exponent); // base >= 0

// The sRGB transfer function. It continues above 1; 0 and 1 map to themselves.
double srgb_decode(double encoded);
double srgb_encode(double linear);
