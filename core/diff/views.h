// Pictures for people to look at. Each is 8-bit, and lives in `canvas`, whose memory is reused.
#pragma once

#include "core/diff/compare.h"

// A view has one pixel for each square of `reduction` pixels a side in `area` of its source.
typedef struct {
    Region area;
    int reduction;
} ViewWindow;

static inline ViewWindow view_whole(const Image *image, int reduction) {
    return (ViewWindow){{0, 0, image->format.width, image->format.height}, reduction};
}

bool view_reduced(const Image *image, ViewWindow window, Bytes *canvas, Image *view, Error *error);

// A dim grey copy of `expected`, on which each square shows its largest difference. Ignored regions
// are hatched.
bool view_heat(const Image *expected, const Image *actual, const Rule *rule, ViewWindow window,
               Bytes *canvas, Image *view, Error *error);

// Its colours, as 0xRRGGBB: for differences of up to 1, 2, 4 ... 256 levels, and for any that is
// within the tolerance.
enum { HEAT_COLOR_COUNT = 9, TOLERATED_COLOR = 0x235087 };
extern const uint32_t heat_colors[HEAT_COLOR_COUNT];
