// Compares two pictures of one size.
#pragma once

#include "core/diff/diff_stats.h"
#include "core/image/image.h"

typedef struct {
    int x, y, width, height;
} Region;

// What counts as a failure.
typedef struct {
    int tolerance;     // a pixel differs if a channel differs by more than this
    double max_pixels; // how many may: a count, or a percentage of those compared
    bool max_is_percent;
    double min_psnr; // dB; if above 0, it is judged in place of max_pixels
    int hard_fail;   // any larger difference fails
    LIST(Region) ignored;
} Rule;

typedef struct {
    uint16_t rgba[4];
} Pixel;

typedef struct {
    DiffStats stats;
    int x, y, channel; // the first place with the largest difference
    Pixel expected, actual;
} Difference;

// Fails if the ignored regions leave nothing to compare.
bool compare_images(const Image *expected, const Image *actual, const Rule *rule,
                    Difference *difference, Error *error);

bool rule_accepts(const Rule *rule, const DiffStats *stats);

static inline bool rule_sees_only_alpha(const Rule *rule, const DiffStats *stats) {
    return stats->color_max <= rule->tolerance && stats->alpha_max > rule->tolerance;
}

// Moves `*x` to the next pixel of row `y` that is not ignored, and gives the length of the span
// that starts there: 0 at the end of the row.
int rule_next_span(const Rule *rule, int y, int width, int *x);

static inline int stats_max(const DiffStats *stats) {
    return stats->color_max > stats->alpha_max ? stats->color_max : stats->alpha_max;
}

// Alpha counts only where some of it is not full, so RGB and opaque RGBA have the same PSNR.
static inline double stats_samples(const DiffStats *stats) {
    return (double)stats->compared * (stats->translucent ? 4 : 3);
}

// In dB; infinite without error.
double psnr_of(double squared_error, double samples);
double stats_psnr(const DiffStats *stats);

static inline Pixel pixel_at(const Image *image, int x, int y) {
    const size_t first = ((size_t)y * image->format.width + x) * 4;
    Pixel pixel;
    for (int c = 0; c < 4; c++)
        pixel.rgba[c] = image->format.depth == 8 ? image->pixels[first + c] * LEVEL
                                                 : ((const uint16_t *)image->pixels)[first + c];
    return pixel;
}

// The channel that differs most; the first of several.
static inline int pixel_worst_channel(Pixel a, Pixel b, int *distance) {
    int worst = 0;
    *distance = 0;
    for (int c = 0; c < 4; c++) {
        const int apart = __builtin_abs(a.rgba[c] - b.rgba[c]);
        worst = apart > *distance ? c : worst;
        *distance = apart > *distance ? apart : *distance;
    }
    return worst;
}
