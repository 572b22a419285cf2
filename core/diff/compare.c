// Measures how two pictures differ, row by row, and judges the result.
#include "core/diff/compare.h"

#include <stdlib.h>

#include "core/base/exact_math.h"
#include "core/base/vector.h"
#include "core/diff/tally_run.h"

int rule_next_run(const Rule *rule, int y, int width, int *x) {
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

void tally_add(Tally *sum, const Tally *part) {
    sum->compared += part->compared;
    sum->differing += part->differing;
    sum->squared_error += part->squared_error;
    sum->color_max = int_max(sum->color_max, part->color_max);
    sum->alpha_max = int_max(sum->alpha_max, part->alpha_max);
    sum->translucent |= part->translucent;
}

static Tally tally_any_depth(const Image *expected, const Image *actual, int left, int y, int count,
                             int tolerance) {
    Tally tally = {.compared = count};
    for (int x = left; x < left + count; x++) {
        const Pixel a = pixel_at(expected, x, y), b = pixel_at(actual, x, y);
        int apart[4];
        for (int c = 0; c < 4; c++) {
            apart[c] = abs(a.rgba[c] - b.rgba[c]);
            tally.squared_error += (uint64_t)apart[c] * apart[c];
        }
        const int color = int_max(int_max(apart[0], apart[1]), apart[2]);
        tally.differing += int_max(color, apart[ALPHA]) > tolerance;
        tally.color_max = int_max(tally.color_max, color);
        tally.alpha_max = int_max(tally.alpha_max, apart[ALPHA]);
        tally.translucent |= (a.rgba[ALPHA] & b.rgba[ALPHA]) != SAMPLE_MAX;
    }
    return tally;
}

static Tally tally_pixels(const Image *expected, const Image *actual, int x, int y, int count,
                          int tolerance) {
    if (expected->format.depth != 8 || actual->format.depth != 8)
        return tally_any_depth(expected, actual, x, y, count, tolerance);
    const size_t offset = y * image_row_bytes(expected->format) + 4 * x;
    return ISA_PICK(tally_run)(expected->pixels + offset, actual->pixels + offset, count,
                               tolerance);
}

// Moves from the start of the run that holds the largest difference to the pixel that has it.
static void find_worst_pixel(const Image *expected, const Image *actual, Difference *difference) {
    for (int distance;; difference->x++) {
        difference->expected = pixel_at(expected, difference->x, difference->y);
        difference->actual = pixel_at(actual, difference->x, difference->y);
        difference->channel =
            pixel_worst_channel(difference->expected, difference->actual, &distance);
        if (distance == tally_max(&difference->tally))
            return;
    }
}

bool compare_images(const Image *expected, const Image *actual, const Rule *rule,
                    Difference *difference, Error *error) {
    const int width = expected->format.width, height = expected->format.height;
    *difference = (Difference){0};
    Tally *total = &difference->tally;
    for (int y = 0; y < height; y++) {
        for (int x = 0, count; (count = rule_next_run(rule, y, width, &x)) > 0; x += count) {
            const Tally run = tally_pixels(expected, actual, x, y, count, rule->tolerance);
            if (total->compared == 0 || tally_max(&run) > tally_max(total)) {
                difference->x = x;
                difference->y = y;
            }
            tally_add(total, &run);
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

double tally_psnr(const Tally *tally) {
    return psnr_of((double)tally->squared_error, tally_samples(tally));
}

bool rule_accepts(const Rule *rule, const Tally *tally) {
    if (tally_max(tally) > rule->hard_fail)
        return false;
    if (rule->min_psnr > 0)
        return tally_psnr(tally) >= rule->min_psnr;
    const double differing = (double)tally->differing;
    return (rule->max_is_percent ? differing * 100 / (double)tally->compared : differing) <=
           rule->max_pixels;
}
