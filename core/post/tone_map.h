// From premultiplied light to stored values, for any arrangement of pixels in vectors.
#pragma once

#include "core/post/picture_output.h"
#include "core/simd/lanes_math.h"

typedef struct {
    Floats channel[4]; // premultiplied
} Colors;

// The pixels of a run of vectors: `columns` of them side by side, then the next row of them.
typedef struct {
    Ints x, y; // of the first vector's lanes
    int columns, rows;
    int width, height; // of each vector, in pixels
} PixelGrid;

// Post-processes the colours in place. Without alpha in the format, the fourth channel is not used.
void LANES_NAME(tone_map_colors)(const ToneMap *tone_map, const PixelGrid *grid, Colors *colors);

// What that does to an AOV of data.
void LANES_NAME(encode_data)(const ToneMap *tone_map, Colors *colors, int count);

// At 8 bits `low` is the whole pixel. At 16 it is red and green, and `high` blue and alpha.
typedef struct {
    Ints low, high;
} PackedPixels;

LANES_INLINE PackedPixels pack_pixels(const Colors *colors, int depth, bool has_alpha) {
    const float levels = (1 << depth) - 1;
    Uints stored[4];
    UNROLLED for (int c = 0; c < 4; c++) {
        const Floats value = c < 3 || has_alpha ? saturate(colors->channel[c]) : splat(1);
        stored[c] = (Uints)round_to_ints(value * levels);
    }
    if (depth == 8)
        return (PackedPixels){
            .low = (Ints)(stored[0] | stored[1] << 8 | stored[2] << 16 | stored[3] << 24)};
    return (PackedPixels){(Ints)(stored[0] | stored[1] << 16), (Ints)(stored[2] | stored[3] << 16)};
}

// Stores the pixels one after another, in the lanes' order.
LANES_INLINE void store_pixels(uint8_t *to, PackedPixels pixels, int depth) {
    if (depth == 8) {
        store_ints(to, pixels.low);
        return;
    }
    store_ints(to, LANES_SHUFFLE(pixels.low, pixels.high, FIRST_HALVES));
    store_ints(to + sizeof(Ints), LANES_SHUFFLE(pixels.low, pixels.high, SECOND_HALVES));
}
