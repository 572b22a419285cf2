// Unfilters several rows at once. A pixel needs its left, upper and upper left neighbours, so one
// row is a chain that vectors cannot shorten. The pixels on a diagonal are independent, though:
// each lane takes one row and runs a pixel behind the lane above it.
#include "core/image/png_unfilter.h"

#include <assert.h>

#include <png.h>

#include "core/image/pixel_lanes.h"
#include "core/math/vector.h"
#include "core/simd/lanes.h"

#define ZIP_LOW(lane) ((lane) / 2 + (lane) % 2 * LANES)
#define ZIP_HIGH(lane) (ZIP_LOW(lane) + LANES / 2)
#define LANE_ABOVE(lane) ((lane) == 0 ? LANES : (lane)-1)
#define EVERY_THIRD(lane) ((lane) / 4 * 3 + (lane) % 2 * LANES)
#define TWO_OF_EACH(lane) ((lane) + (lane) / 2 % 2 * LANES)

// Masks of the lanes whose row has that filter.
typedef struct {
    Octets sub, up, average, paeth;
} Filters;

// Four RGB pixels fill three words, so loads 3 bytes apart each have every fourth pixel in a word.
static Pixels load_rgb(const uint8_t *from) {
    const Pixels first =
        __builtin_shufflevector(pixels_load(from), pixels_load(from + 3), EACH_LANE(EVERY_THIRD));
    const Pixels second = __builtin_shufflevector(pixels_load(from + 6), pixels_load(from + 9),
                                                  EACH_LANE(EVERY_THIRD));
    return __builtin_shufflevector(first, second, EACH_LANE(TWO_OF_EACH));
}

LANES_INLINE void transpose(Pixels square[LANES]) {
    UNROLLED
    for (int span = 1; span < LANES; span *= 2) {
        Pixels zipped[LANES];
        UNROLLED
        for (int i = 0; i < LANES / 2; i++) {
            const Pixels a = square[i], b = square[i + LANES / 2];
            zipped[2 * i] = __builtin_shufflevector(a, b, EACH_LANE(ZIP_LOW));
            zipped[2 * i + 1] = __builtin_shufflevector(a, b, EACH_LANE(ZIP_HIGH));
        }
        UNROLLED
        for (int i = 0; i < LANES; i++)
            square[i] = zipped[i];
    }
}

// The neighbour nearest to left + up - corner, without leaving 8 bits. With the corner between the
// other two, that sum is `above_low` from the higher, `below_high` from the lower, and their
// difference from the corner, which loses ties. Outside them, one of the two distances is 0.
LANES_INLINE Octets paeth(Octets left, Octets up, Octets corner) {
    const Octets low = octets_min(left, up), high = octets_max(left, up);
    const Octets above_low = octets_max(corner, low) - low;
    const Octets below_high = high - octets_min(corner, high);
    return select_octets((Octets)(above_low <= below_high >> 1), high,
                         select_octets((Octets)(below_high <= above_low >> 1), low, corner));
}

// `copies_only`: no row has Average or Paeth, which take most of the time.
LANES_INLINE Octets predict(const Filters *filters, bool copies_only, Octets left, Octets up,
                            Octets corner) {
    const Octets copied = (filters->sub & left) | (filters->up & up);
    if (copies_only)
        return copied;
    const Octets average = (left & up) + ((left ^ up) >> 1);
    return copied | (filters->average & average) | (filters->paeth & paeth(left, up, corner));
}

// Works in place on the rows below `above`. The left margin is zeros, which unfilter to zeros.
LANES_INLINE void sweep_diagonals(uint32_t *above, size_t stride, int width, Pixels types,
                                  bool copies_only) {
    const Filters filters = {
        (Octets)(types == PNG_FILTER_VALUE_SUB), (Octets)(types == PNG_FILTER_VALUE_UP),
        (Octets)(types == PNG_FILTER_VALUE_AVG), (Octets)(types == PNG_FILTER_VALUE_PAETH)};
    Pixels left = {0}, corner = {0};
    for (int x = 0; x < width + LANES - 1; x += LANES) {
        uint32_t *first_row = above + stride + x;
        Pixels square[LANES];
        UNROLLED
        for (int row = 0; row < LANES; row++)
            square[row] = pixels_load(first_row + row * (stride - 1));
        transpose(square);
        UNROLLED
        for (int step = 0; step < LANES; step++) {
            const Pixels top = (Pixels){0} + above[x + step];
            const Pixels up = __builtin_shufflevector(left, top, EACH_LANE(LANE_ABOVE));
            left = (Pixels)((Octets)square[step] + predict(&filters, copies_only, (Octets)left,
                                                           (Octets)up, (Octets)corner));
            square[step] = left;
            corner = up;
        }
        transpose(square);
        UNROLLED
        for (int row = 0; row < LANES; row++)
            pixels_store(first_row + row * (stride - 1), square[row]);
    }
}

static void spread_row(const uint8_t *from, ImageFormat format, int plane, uint32_t *to) {
    if (format.depth == 16)
        for (int x = 0, step = format.has_alpha ? 8 : 6; x < format.width; x++)
            memcpy(to + x, from + step * x + 4 * plane, 4);
    else if (format.has_alpha)
        memcpy(to, from, image_row_bytes(format));
    else
        for (int x = 0; x < format.width; x += LANES)
            pixels_store(to + x, load_rgb(from + 3 * x));
}

static void deliver_row(const uint32_t *from, ImageFormat format, uint8_t *to) {
    const uint32_t opaque = format.has_alpha ? 0 : 0xff000000;
    for (int x = 0; x < format.width; x += LANES)
        pixels_store(to + 4 * x, pixels_load(from + x) | opaque);
}

// The file's samples have their high byte first.
static void deliver_deep_row(const uint32_t *from, ImageFormat format, int plane, uint8_t *to) {
    const uint32_t opaque = plane == 0 || format.has_alpha ? 0 : 0xffff0000;
    for (int x = 0; x < format.width; x++) {
        const uint32_t samples = (from[x] >> 8 & 0xff00ff) | (from[x] & 0xff00ff) << 8 | opaque;
        memcpy(to + 8 * x + 4 * plane, &samples, 4);
    }
}

static void unfilter_plane(const UnfilterJob *job, int plane) {
    const ImageFormat format = job->format;
    const size_t stride = format.width + 2 * UNFILTER_MARGIN;
    uint32_t *above = job->scratch + plane * unfilter_plane_pixels(format) + UNFILTER_MARGIN;
    for (int top = 0; top < job->rows; top += LANES) {
        const int rows = int_min(LANES, job->rows - top);
        Pixels types = {0};
        bool copies_only = true;
        for (int row = 0; row < rows; row++) {
            const uint8_t *filtered = job->filtered + (top + row) * png_filtered_row_bytes(format);
            types[row] = filtered[0];
            copies_only &= filtered[0] <= PNG_FILTER_VALUE_UP;
            spread_row(filtered + 1, format, plane, above + (1 + row) * stride);
        }
        if (copies_only)
            sweep_diagonals(above, stride, format.width, types, true);
        else
            sweep_diagonals(above, stride, format.width, types, false);
        for (int row = 0; row < rows; row++) {
            uint8_t *to = job->pixels + (top + row) * image_row_bytes(format);
            if (format.depth == 8)
                deliver_row(above + (1 + row) * stride, format, to);
            else
                deliver_deep_row(above + (1 + row) * stride, format, plane, to);
        }
        memcpy(above, above + rows * stride, format.width * sizeof *above);
    }
}

void LANES_NAME(png_unfilter)(const UnfilterJob *job) {
    assert(job->rows > 0 && job->rows <= UNFILTER_MAX_ROWS);
    for (int plane = 0; plane < unfilter_planes(job->format); plane++)
        unfilter_plane(job, plane);
}
