#include "core/image/nv12.h"

#include <assert.h>

#include "core/math/vector.h"
#include "core/simd/gather.h"
#include "core/simd/lanes.h"

// A lane takes four pixels of two rows, which give it a word of each row of the result.
enum { RUN = 4 * LANES, PIXEL = 4, FRACTION_BITS = 15 };

// BT.709's weights of red, green and blue, times 219/255 or 224/255, in FRACTION_BITS. Those of
// colour add up to 0, so that grey stays grey.
static const int luma[3] = {5983, 20127, 2032};
static const int blue_difference[3] = {-3298, -11094, 14392};
static const int red_difference[3] = {14392, -13072, -1320};

// Two channels to a lane, in its 16-bit halves.
typedef struct {
    Ints red_blue, green_alpha;
} Pixels;

// Divides by 255, and rounds to the nearest.
LANES_INLINE Ints times_alpha(Ints halves, Uints alpha) {
    const Uints product = (Uints)halves * alpha + 0x00800080;
    return (Ints)((product + (product >> 8 & 0x00ff00ff)) >> 8 & 0x00ff00ff);
}

LANES_INLINE Pixels unpack(Ints rgba, bool premultiplies) {
    const Pixels pixels = {rgba & 0x00ff00ff, rgba >> 8 & 0x00ff00ff};
    const Uints alpha = (Uints)rgba >> 24;
    return premultiplies ? (Pixels){times_alpha(pixels.red_blue, alpha),
                                    times_alpha(pixels.green_alpha, alpha)}
                         : pixels;
}

// Of the mean of the 2^sum_bits pixels that have been added up.
LANES_INLINE Uints weigh(Pixels sum, int sum_bits, const int weights[3], int offset) {
    const int bits = FRACTION_BITS + sum_bits;
    const Ints total =
        multiply_add_halves(sum.red_blue, splat_int((weights[0] & 0xffff) + weights[2] * 0x10000)) +
        multiply_add_halves(sum.green_alpha, splat_int(weights[1] & 0xffff));
    return (Uints)(total + ((2 * offset + 1) << (bits - 1))) >> bits;
}

// `to` is the two rows of Y' and the row of Cb and Cr.
LANES_INLINE void convert_run(const uint8_t *const from[2], uint8_t *const to[3],
                              const RowPlaces *places, bool premultiplies) {
    Pixels sums[2] = {0};
    UNROLLED for (int row = 0; row < 2; row++) {
        Ints rgba[4];
        gather_rows(from[row], places, 1, rgba);
        Uints word = {0};
        UNROLLED for (int i = 0; i < 4; i++) {
            const Pixels pixels = unpack(rgba[i], premultiplies);
            word |= weigh(pixels, 0, luma, 16) << 8 * i;
            sums[i / 2].red_blue += pixels.red_blue;
            sums[i / 2].green_alpha += pixels.green_alpha;
        }
        store_ints(to[row], (Ints)word);
    }
    Uints word = {0};
    UNROLLED for (int i = 0; i < 2; i++) {
        word |= weigh(sums[i], 2, blue_difference, 128) << 16 * i;
        word |= weigh(sums[i], 2, red_difference, 128) << (16 * i + 8);
    }
    store_ints(to[2], (Ints)word);
}

// The last `count` pixels, fewer than a run.
static void convert_rest(const uint8_t *const from[2], uint8_t *const to[3], int count,
                         const RowPlaces *places, bool premultiplies) {
    uint32_t pixels[2][RUN];
    uint8_t results[3][RUN];
    for (int row = 0; row < 2; row++)
        for (int x = 0; x < RUN; x++)
            memcpy(&pixels[row][x], from[row] + int_min(x, count - 1) * PIXEL, PIXEL);
    convert_run((const uint8_t *[]){(uint8_t *)pixels[0], (uint8_t *)pixels[1]},
                (uint8_t *[]){results[0], results[1], results[2]}, places, premultiplies);
    for (int row = 0; row < 3; row++)
        memcpy(to[row], results[row], count + count % 2);
}

void LANES_NAME(nv12_from_band)(const Nv12 *picture, const Band *band, int width,
                                bool premultiplies) {
    assert(picture->width == width + width % 2 && band->top + band->rows <= picture->height);
    RowPlaces places;
    place_rows(&places, LANE_NUMBERS, sizeof(Row));
    const size_t stride = picture->width;
    for (int y = 0; y < band->rows; y += 2) {
        const uint8_t *upper = band->pixels + y * band->stride;
        const uint8_t *lower = y + 1 < band->rows ? upper + band->stride : upper;
        uint8_t *lumas = picture->bytes + (band->top + y) * stride;
        uint8_t *colors = picture->bytes + (picture->height + (band->top + y) / 2) * stride;
        for (int x = 0; x < width; x += RUN) {
            const uint8_t *const from[2] = {upper + x * PIXEL, lower + x * PIXEL};
            uint8_t *const to[3] = {lumas + x, lumas + stride + x, colors + x};
            if (x + RUN <= width)
                convert_run(from, to, &places, premultiplies);
            else
                convert_rest(from, to, width - x, &places, premultiplies);
        }
    }
}
