// From premultiplied light to stored values, for any vector of pixels.
#pragma once

#include "core/base/lanes_math.h"
#include "core/render/canvas.h"

typedef struct {
    Floats channel[4]; // premultiplied; in a mirror, alpha is the fade
} Colors;

// At 8 bits `low` is the whole pixel. At 16 it is red and green, and `high` blue and alpha.
typedef struct {
    Ints low, high;
} PackedPixels;

LANES_INLINE Floats tonemapped(Floats x, Tonemap tonemap) {
    if (tonemap == TONEMAP_REINHARD)
        return x / (1 + x);
    // Krzysztof Narkowicz's fit of the ACES curve.
    return x * (2.51f * x + 0.03f) / (x * (2.43f * x + 0.59f) + 0.14f);
}

LANES_INLINE Floats exposure_at(const Finish *finish, Ints x, Ints y) {
    const Floats across = (to_floats(x) + 0.5f) * (1.0f / finish->format.width) - 0.5f;
    const Floats down = (to_floats(y) + 0.5f) * (1.0f / finish->format.height) - 0.5f;
    return finish->gain * (1 - 2 * finish->vignette * (across * across + down * down));
}

// Evenly spread over just under half a step either way, so that an exact level stays as it is. The
// factors are 2^32 over the plastic number and its square, which leave no clumps.
LANES_INLINE Floats dither_at(Ints x, Ints y) {
    const Ints spread = (Ints)((Uints)x * 3242174889U + (Uints)y * 2447445414U);
    return to_floats(spread >> 8) * (0.49f / (1 << 23));
}

// Glow has light but no coverage; raising alpha to the light lets straight alpha carry it.
LANES_INLINE void straighten(Floats color[4], float levels) {
    color[3] = lanes_max(lanes_max(color[0], color[1]), lanes_max(color[2], color[3]));
    const Mask stored = less(splat(0.5f), color[3] * levels);
    UNROLLED for (int c = 0; c < 3; c++) {
        color[c] = pick(stored, color[c] / color[3], splat(0));
    }
}

// (x, y) is each lane's pixel. Without alpha in the format, the fourth channel is not read.
LANES_INLINE PackedPixels finish_pixels(const Finish *finish, const Colors *light, Ints x, Ints y) {
    Floats color[4] = {light->channel[0], light->channel[1], light->channel[2],
                       finish->format.has_alpha ? light->channel[3] : splat(1)};
    if (finish->gain != 1 || finish->vignette > 0 || finish->tonemap != TONEMAP_NONE) {
        const Floats exposure = exposure_at(finish, x, y);
        UNROLLED for (int c = 0; c < 3; c++) {
            color[c] = lanes_min(color[c] * exposure, splat(1e9f));
            if (finish->tonemap != TONEMAP_NONE)
                color[c] = tonemapped(color[c], finish->tonemap);
        }
    }
    UNROLLED for (int c = 0; c < 4; c++) {
        color[c] = saturate(color[c]);
    }
    const float levels = finish->format.depth == 8 ? 255 : 65535;
    if (finish->straight)
        straighten(color, levels);

    Uints stored[4];
    UNROLLED for (int c = 0; c < 4; c++) {
        Floats level = (finish->encode && c < 3 ? lanes_srgb_encode(color[c]) : color[c]) * levels;
        if (finish->dither && c < 3)
            level = lanes_min(level + dither_at(x, y), splat(levels));
        stored[c] = (Uints)round_to_ints(level);
    }
    if (finish->format.depth == 8)
        return (PackedPixels){
            .low = (Ints)(stored[0] | stored[1] << 8 | stored[2] << 16 | stored[3] << 24)};
    return (PackedPixels){(Ints)(stored[0] | stored[1] << 16), (Ints)(stored[2] | stored[3] << 16)};
}

// Stores the pixels one after another, in the lanes' order.
LANES_INLINE void store_pixels(uint8_t *to, PackedPixels pixels, int depth) {
#define FIRST_HALVES(i) ((i) / 2 + (i) % 2 * LANES)
#define SECOND_HALVES(i) (FIRST_HALVES(i) + LANES / 2)
    if (depth == 8) {
        store_ints(to, pixels.low);
        return;
    }
    store_ints(to, LANES_SHUFFLE(pixels.low, pixels.high, FIRST_HALVES));
    store_ints(to + sizeof(Ints), LANES_SHUFFLE(pixels.low, pixels.high, SECOND_HALVES));
}
