// Pictures for people to look at. Each is 8-bit, has one pixel for each square of `reduction`
// pixels a side, and lives in `canvas`, whose memory is reused.
#pragma once

#include "core/diff/compare.h"

bool view_reduced(const Image *image, int reduction, Bytes *canvas, Image *view, Error *error);

// A dim grey copy of `expected`, on which each square shows its largest difference: blue within the
// tolerance, then from violet to pale yellow. Ignored regions are hatched.
bool view_heat(const Image *expected, const Image *actual, const Rule *rule, int reduction,
               Bytes *canvas, Image *view, Error *error);
