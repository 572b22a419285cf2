// Of PNG's filters only Sub and Up are used. On rendered pictures the better of the two compresses
// about as well as Paeth, at the cost of a subtraction.
#include "core/image/png_filter.h"

#include <assert.h>

#include "core/simd/gather.h"
#include "core/simd/lanes.h"

enum { FILTER_SUB = 1, FILTER_UP = 2 };

LANES_INLINE Ints differences(const uint8_t *values, const uint8_t *predictions) {
    return (Ints)((Octets)load_ints(values) - (Octets)load_ints(predictions));
}

LANES_INLINE int count_unequal(Ints a, Ints b) {
    return LANES - __builtin_popcount(mask_bits(ints_equal(a, b)));
}

typedef struct {
    int filter;
    double change_rate; // the share of the pixels whose filtered value differs from the one before
} Choice;

// Deflate's time and size follow the number of places where the filtered bytes change.
static Choice choose_filter(const Band *band, size_t row_bytes, size_t pixel_bytes) {
    enum { STEP = 64, ROW_STEP = 8 }; // the same places are tried at every vector width
    int tried = 0, sub_changes = 0, up_changes = 0;
    for (int y = ROW_STEP / 2; y < band->rows; y += ROW_STEP) {
        const uint8_t *row = band->pixels + y * band->stride;
        for (size_t x = STEP; x < row_bytes / STEP * STEP; x += sizeof(Ints), tried += LANES) {
            const uint8_t *here = row + x, *left = here - pixel_bytes;
            sub_changes +=
                count_unequal(differences(here, left), differences(left, left - pixel_bytes));
            up_changes += count_unequal(differences(here, here - band->stride),
                                        differences(left, left - band->stride));
        }
    }
    // Where nearly all pixels change either way, as under dither, Sub leaves the smaller numbers.
    const bool sub = sub_changes < up_changes || 4 * up_changes > 3 * tried;
    return (Choice){sub ? FILTER_SUB : FILTER_UP,
                    tried ? (double)(sub ? sub_changes : up_changes) / tried : 0};
}

// Stores a vector of pixels in the file's layout, and returns where the next goes.
LANES_INLINE uint8_t *store_samples(uint8_t *to, Ints values, int depth, int channels) {
    if (depth == 16) // most significant byte first
        values = (Ints)(((Uints)values >> 8 & 0x00ff00ff) | ((Uints)values << 8 & 0xff00ff00));
    if (channels == 1) {
        UNROLLED for (int i = 0; i < LANES / 2; i++) {
            memcpy(to + 2 * i, (const uint8_t *)&values + 8 * i, 2);
        }
        return to + sizeof values / 4;
    }
    if (channels == 4) {
        store_ints(to, values);
        return to + sizeof values;
    }
    if (depth == 8) {
        store_three_of_four_bytes(to, values);
    } else {
        UNROLLED for (int i = 0; i < LANES / 2; i++) {
            memcpy(to + 6 * i, (const uint8_t *)&values + 8 * i, 8);
        }
    }
    return to + sizeof values * 3 / 4;
}

LANES_INLINE void filter_rows(ImageFormat format, const Band *band, int chosen, uint8_t *filtered,
                              int depth, int channels) {
    const size_t pixel_bytes = depth / 2, row_bytes = image_row_bytes(format);
    for (int y = 0; y < band->rows; y++, filtered += png_filtered_row_bytes(format)) {
        const uint8_t *row = band->pixels + y * band->stride;
        const bool sub = y == 0 || chosen == FILTER_SUB;
        const size_t back = sub ? pixel_bytes : band->stride;
        uint8_t shifted[sizeof(Ints)] = {0}; // Sub predicts 0 for the first pixel
        memcpy(shifted + pixel_bytes, row, sizeof shifted - pixel_bytes);

        filtered[0] = sub ? FILTER_SUB : FILTER_UP;
        uint8_t *to = store_samples(filtered + 1, differences(row, sub ? shifted : row - back),
                                    depth, channels);
        for (size_t x = sizeof(Ints); x < row_bytes; x += sizeof(Ints))
            to = store_samples(to, differences(row + x, row + x - back), depth, channels);
    }
}

double LANES_NAME(png_filter_band)(ImageFormat format, const Band *band, uint8_t *filtered) {
    const Choice choice = choose_filter(band, image_row_bytes(format), image_pixel_bytes(format));
    assert(format.content != IMAGE_GREY_DATA || (format.depth == 16 && !format.has_alpha));
    if (format.content == IMAGE_GREY_DATA)
        filter_rows(format, band, choice.filter, filtered, 16, 1);
    else if (format.depth == 8 && !format.has_alpha)
        filter_rows(format, band, choice.filter, filtered, 8, 3);
    else
        filter_rows(format, band, choice.filter, filtered, format.depth, 3 + format.has_alpha);
    return choice.change_rate;
}
