// Draws previews and heat maps.
#include "core/diff/views.h"

#include <string.h>

#include "core/base/vector.h"

// For differences of up to 1, 2, 4 ... 256 levels. report.css has the same colours in its legend.
static const uint8_t heat_colors[][3] = {{150, 60, 230}, {195, 50, 205}, {230, 50, 155},
                                         {250, 70, 100}, {255, 110, 55}, {255, 150, 30},
                                         {255, 190, 40}, {255, 225, 90}, {255, 250, 190}};
static const uint8_t tolerated_color[3] = {35, 80, 135};

static bool start_view(ImageFormat source, int reduction, Bytes *canvas, Image *view,
                       Error *error) {
    view->format = (ImageFormat){divide_up(source.width, reduction),
                                 divide_up(source.height, reduction), 8, source.has_alpha};
    if (!list_reserve(canvas, image_bytes(view->format) + CACHE_LINE, error))
        return false;
    view->pixels = canvas->items;
    return true;
}

// Colours are weighted by alpha, so that what lies under clear pixels does not bleed in.
static void average_square(const Image *image, int left, int top, int side, uint8_t *out) {
    uint64_t sums[4] = {0}, weights = 0, count = 0;
    for (int y = top; y < int_min(top + side, image->format.height); y++) {
        for (int x = left; x < int_min(left + side, image->format.width); x++, count++) {
            const Pixel pixel = pixel_at(image, x, y);
            const uint64_t weight = pixel.rgba[ALPHA] + 1;
            for (int c = 0; c < ALPHA; c++)
                sums[c] += pixel.rgba[c] * weight;
            sums[ALPHA] += pixel.rgba[ALPHA];
            weights += weight;
        }
    }
    for (int c = 0; c < 4; c++)
        out[c] = (uint8_t)((double)sums[c] / (double)((c < ALPHA ? weights : count) * LEVEL) + 0.5);
}

bool view_reduced(const Image *image, int reduction, Bytes *canvas, Image *view, Error *error) {
    if (reduction == 1 && image->format.depth == 8) {
        *view = *image;
        return true;
    }
    if (!start_view(image->format, reduction, canvas, view, error))
        return false;
    uint8_t *out = view->pixels;
    for (int y = 0; y < image->format.height; y += reduction)
        for (int x = 0; x < image->format.width; x += reduction, out += 4)
            average_square(image, x, y, reduction, out);
    return true;
}

// Until it is coloured, each pixel of a heat map holds its largest difference plus 1, or 0 if all
// of its square is ignored.
static void measure_row(const Image *expected, const Image *actual, const Rule *rule, int y,
                        int reduction, uint32_t *heats) {
    for (int x = 0, count; (count = rule_next_run(rule, y, expected->format.width, &x)) > 0;) {
        for (const int end = x + count; x < end; x++) {
            int distance;
            pixel_worst_channel(pixel_at(expected, x, y), pixel_at(actual, x, y), &distance);
            heats[x / reduction] = int_max((int)heats[x / reduction], distance + 1);
        }
    }
}

static void paint_heat(int distance, int tolerance, Pixel below, bool stripe, uint8_t *out) {
    if (distance > tolerance) {
        const unsigned whole_levels = (distance - 1) / LEVEL;
        memcpy(out, heat_colors[whole_levels ? 32 - __builtin_clz(whole_levels) : 0], 3);
    } else if (distance > 0) {
        memcpy(out, tolerated_color, 3);
    } else {
        const int luma = (below.rgba[0] + 2 * below.rgba[1] + below.rgba[2]) / (4 * LEVEL);
        const int dimmed = 10 + luma * (below.rgba[ALPHA] / LEVEL) / (4 * 255);
        memset(out, distance < 0 && stripe ? dimmed + 40 : dimmed, 3);
    }
    out[ALPHA] = 255;
}

bool view_heat(const Image *expected, const Image *actual, const Rule *rule, int reduction,
               Bytes *canvas, Image *view, Error *error) {
    if (!start_view(expected->format, reduction, canvas, view, error))
        return false;
    view->format.has_alpha = false;
    for (int row = 0; row < view->format.height; row++) {
        uint8_t *out = view->pixels + row * image_row_bytes(view->format);
        uint32_t *heats = memset(out, 0, image_row_bytes(view->format));
        const int top = row * reduction;
        for (int y = top; y < int_min(top + reduction, expected->format.height); y++)
            measure_row(expected, actual, rule, y, reduction, heats);
        for (int x = 0; x < view->format.width; x++)
            paint_heat((int)heats[x] - 1, rule->tolerance, pixel_at(expected, x * reduction, top),
                       (x + row) % 12 < 3, out + 4 * x);
    }
    return true;
}
