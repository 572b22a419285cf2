// Draws previews and heat maps.
#include "core/diff/views.h"

#include <endian.h>
#include <string.h>

#include "core/base/limits.h"
#include "core/diff/diff_row.h"
#include "core/math/vector.h"

enum { IGNORED = -1 }; // the heat of a square with no compared pixel

const uint32_t heat_colors[HEAT_COLOR_COUNT] = {0x963ce6, 0xc332cd, 0xe6329b, 0xfa4664, 0xff6e37,
                                                0xff961e, 0xffbe28, 0xffe15a, 0xfffabe};

static bool start_view(ViewWindow window, bool has_alpha, Bytes *canvas, Image *view,
                       Error *error) {
    view->format =
        (ImageFormat){divide_up(window.area.width, window.reduction),
                      divide_up(window.area.height, window.reduction), 8, has_alpha, IMAGE_COLOR};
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

bool view_reduced(const Image *image, ViewWindow window, Bytes *canvas, Image *view, Error *error) {
    const Region area = window.area;
    const int reduction = window.reduction;
    if (reduction == 1 && image->format.depth == 8 && area.width == image->format.width &&
        area.height == image->format.height) {
        *view = *image;
        return true;
    }
    if (!start_view(window, image->format.has_alpha, canvas, view, error))
        return false;
    uint8_t *out = view->pixels;
    for (int y = area.y; y < area.y + area.height; y += reduction)
        for (int x = area.x; x < area.x + area.width; x += reduction, out += 4)
            average_square(image, x, y, reduction, out);
    return true;
}

static void measure_row(const Image *expected, const Image *actual, int y, int32_t *distances) {
    const ImageFormat format = expected->format;
    const size_t offset = y * image_row_bytes(format);
    RowDistances *measure = ISA_SELECT(row_distances);
    if (format.depth == 8 && actual->format.depth == 8)
        measure(expected->pixels + offset, actual->pixels + offset, format.width, distances);
    else
        for (int x = 0; x < format.width; x++)
            pixel_worst_channel(pixel_at(expected, x, y), pixel_at(actual, x, y), &distances[x]);
}

// Raises each square's heat to the distances of its pixels in row `y` that are not ignored.
static void gather_row(const int32_t *distances, const Rule *rule, int y, ViewWindow window,
                       int32_t *heats) {
    const int left = window.area.x, reduction = window.reduction;
    for (int x = left, count;
         (count = rule_next_span(rule, y, left + window.area.width, &x)) > 0;) {
        int square = (x - left) / reduction, next_square = left + (square + 1) * reduction;
        for (const int end = x + count; x < end; x++) {
            if (x == next_square) {
                square++;
                next_square += reduction;
            }
            heats[square] = int_max(heats[square], distances[x]);
        }
    }
}

static uint32_t heat_color(int heat, int tolerance, const Image *below, int x, int y, bool stripe) {
    if (heat > tolerance)
        return heat_colors[31 - __builtin_clz((heat - 1u) / LEVEL * 2 + 1)];
    if (heat > 0)
        return TOLERATED_COLOR;
    const Pixel pixel = pixel_at(below, x, y);
    const uint32_t luma = (pixel.rgba[0] + 2 * pixel.rgba[1] + pixel.rgba[2]) / 4;
    const uint32_t dimmed = 10 + (luma * pixel.rgba[ALPHA] >> 26); // white gives 73
    return (heat == IGNORED && stripe ? dimmed + 40 : dimmed) * 0x010101;
}

bool view_heat(const Image *expected, const Image *actual, const Rule *rule, ViewWindow window,
               Bytes *canvas, Image *view, Error *error) {
    if (!start_view(window, false, canvas, view, error))
        return false;
    const int reduction = window.reduction, bottom = window.area.y + window.area.height;
    int32_t distances[LIMIT_SIDE + CACHE_LINE];
    for (int row = 0, top = window.area.y; top < bottom; row++, top += reduction) {
        // A pixel holds its heat until it is given its colour.
        int32_t *heats = memset(view->pixels + row * image_row_bytes(view->format), IGNORED,
                                image_row_bytes(view->format));
        for (int y = top; y < int_min(top + reduction, bottom); y++) {
            measure_row(expected, actual, y, distances);
            gather_row(distances, rule, y, window, heats);
        }
        for (int x = 0, columns = view->format.width; x < columns; x++) {
            const uint32_t rgb = heat_color(heats[x], rule->tolerance, expected,
                                            window.area.x + x * reduction, top, (x + row) % 16 < 4);
            heats[x] = (int32_t)htobe32(rgb << 8 | 0xff);
        }
    }
    return true;
}
