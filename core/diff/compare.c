// Measures how two pictures differ, row by row, and judges the result.
#include "core/diff/compare.h"

#include <assert.h>

#include "core/base/limits.h"
#include "core/diff/diff_row.h"
#include "core/math/exact_math.h"
#include "core/math/vector.h"

int rule_next_span(const Rule *rule, int y, int width, int *x) {
    for (;;) {
        int start = *x, end = width;
        for (size_t i = 0; i < rule->ignored.count; i++) {
            const Region region = rule->ignored.items[i];
            if (y < region.y || y >= region.y + region.height)
                continue;
            if (region.x > *x)
                end = int_min(end, region.x);
            else
                start = int_max(start, region.x + region.width);
        }
        if (start == *x)
            return int_max(0, end - start);
        *x = start;
    }
}

static void stats_add(DiffStats *sum, const DiffStats *part) {
    sum->compared += part->compared;
    sum->differing += part->differing;
    sum->squared_error += part->squared_error;
    sum->color_max = int_max(sum->color_max, part->color_max);
    sum->alpha_max = int_max(sum->alpha_max, part->alpha_max);
    sum->translucent |= part->translucent;
}

// The statistics are the same with the pictures swapped, so either may be the 8-bit one.
static DiffStats diff_mixed_depths(const uint8_t *narrow, const uint8_t *deep, int count,
                                   int tolerance) {
    assert(count <= LIMIT_SIDE);
    uint16_t widened[4 * LIMIT_SIDE + CACHE_LINE];
#pragma omp simd
    for (int i = 0; i < 4 * count; i++)
        widened[i] = narrow[i] * LEVEL;
    return ISA_SELECT(diff_row_16)((const uint8_t *)widened, deep, count, tolerance);
}

static DiffStats diff_span(const Image *expected, const Image *actual, int x, int y, int count,
                           int tolerance) {
    const uint8_t *a = image_pixel(expected, x, y), *b = image_pixel(actual, x, y);
    const bool a_is_narrow = expected->format.depth == 8;
    if (expected->format.depth != actual->format.depth)
        return diff_mixed_depths(a_is_narrow ? a : b, a_is_narrow ? b : a, count, tolerance);
    return a_is_narrow ? ISA_SELECT(diff_row_8)(a, b, count, tolerance)
                       : ISA_SELECT(diff_row_16)(a, b, count, tolerance);
}

// Moves from the start of the span that holds the largest difference to the pixel that has it.
static void find_worst_pixel(const Image *expected, const Image *actual, Difference *difference) {
    for (int distance;; difference->x++) {
        difference->expected = pixel_at(expected, difference->x, difference->y);
        difference->actual = pixel_at(actual, difference->x, difference->y);
        difference->channel =
            pixel_worst_channel(difference->expected, difference->actual, &distance);
        if (distance == stats_max(&difference->stats))
            return;
    }
}

bool compare_images(const Image *expected, const Image *actual, const Rule *rule,
                    Difference *difference, Error *error) {
    const int width = expected->format.width, height = expected->format.height;
    assert(width == actual->format.width && height == actual->format.height);
    *difference = (Difference){0};
    DiffStats *total = &difference->stats;
    for (int y = 0; y < height; y++) {
        for (int x = 0, count; (count = rule_next_span(rule, y, width, &x)) > 0; x += count) {
            const DiffStats span = diff_span(expected, actual, x, y, count, rule->tolerance);
            if (total->compared == 0 || stats_max(&span) > stats_max(total)) {
                difference->x = x;
                difference->y = y;
            }
            stats_add(total, &span);
        }
    }
    if (total->compared == 0)
        return fail_input(error, "the ignored regions cover all of its %dx%d pixels", width,
                          height);
    find_worst_pixel(expected, actual, difference);
    return true;
}

double psnr_of(double squared_error, double samples) {
    const double peak = (double)SAMPLE_MAX * SAMPLE_MAX * samples;
    return squared_error > 0 ? 10 * exact_log2(peak / squared_error) / exact_log2(10) : INFINITY;
}

double stats_psnr(const DiffStats *stats) {
    return psnr_of((double)stats->squared_error, stats_samples(stats));
}

bool rule_accepts(const Rule *rule, const DiffStats *stats) {
    if (stats_max(stats) > rule->hard_fail)
        return false;
    if (rule->min_psnr > 0)
        return stats_psnr(stats) >= rule->min_psnr;
    const double differing = (double)stats->differing;
    return (rule->max_is_percent ? differing * 100 / (double)stats->compared : differing) <=
           rule->max_pixels;
}
