// Exposure, vignette, tone mapping, straight alpha, to or from sRGB, and dither, in that order.
#include "core/post/tone_map.h"

#include "core/math/vector.h"
#include "core/simd/lanes.h"

LANES_INLINE void for_light(Colors *colors, int count, Floats (*curve)(Floats)) {
    for (int i = 0; i < count; i++) {
        UNROLLED for (int c = 0; c < 3; c++) {
            colors[i].channel[c] = curve(colors[i].channel[c]);
        }
    }
}

static void apply_gain(ToneMap tone_map, PixelGrid grid, Colors *colors) {
    const float per_width = 1.0f / tone_map.format.width,
                per_height = 1.0f / tone_map.format.height;
    for (int row = 0; row < grid.rows; row++) {
        const Floats down = (to_floats(grid.y + row * grid.height) + 0.5f) * per_height - 0.5f;
        for (int column = 0; column < grid.columns; column++, colors++) {
            const Floats across =
                (to_floats(grid.x + column * grid.width) + 0.5f) * per_width - 0.5f;
            const Floats gain =
                tone_map.gain * (1 - 2 * tone_map.vignette * (across * across + down * down));
            UNROLLED for (int c = 0; c < 3; c++) {
                colors->channel[c] *= gain;
            }
        }
    }
}

static inline Floats reinhard(Floats light) {
    const Floats x = lanes_min(light, splat(1e9f));
    return x / (1 + x);
}

// Krzysztof Narkowicz's fit of the ACES curve.
static inline Floats aces(Floats light) {
    const Floats x = lanes_min(light, splat(1e9f));
    return x * (2.51f * x + 0.03f) / (x * (2.43f * x + 0.59f) + 0.14f);
}

// lanes_srgb_encode as two short loops, which overlap better than one.
static void encode(Colors *colors, int count) {
    enum { STRETCH = 16 };
    for (Colors *end = colors + count; colors < end; colors += STRETCH) {
        const int length = int_min(STRETCH, (int)(end - colors));
        Floats logarithms[STRETCH][3];
        for (int i = 0; i < length; i++) {
            UNROLLED for (int c = 0; c < 3; c++) {
                logarithms[i][c] = lanes_log2(colors[i].channel[c]);
            }
        }
        for (int i = 0; i < length; i++) {
            UNROLLED for (int c = 0; c < 3; c++) {
                colors[i].channel[c] = srgb_from_logarithm(colors[i].channel[c], logarithms[i][c]);
            }
        }
    }
}

// Glow has light but no coverage; raising alpha to the light lets straight alpha carry it.
static void unpremultiply(Colors *colors, int count, float levels) {
    for (int i = 0; i < count; i++) {
        Floats *channel = colors[i].channel;
        const Floats alpha = saturate(
            lanes_max(lanes_max(channel[0], channel[1]), lanes_max(channel[2], channel[3])));
        const Mask stored = less(splat(0.5f), alpha * levels);
        UNROLLED for (int c = 0; c < 3; c++) {
            channel[c] = lanes_select(stored, channel[c] / alpha, splat(0));
        }
        channel[3] = alpha;
    }
}

static inline Floats decoded(Floats value) {
    return lanes_srgb_decode(value);
}

// sRGB was applied to the straight colour, so as much light as the alpha can carry is decoded that
// way. The rest, such as glow, counts as it does over black.
static void decode_translucent(Colors *colors) {
    Floats *channel = colors->channel;
    const Floats alpha = channel[3];
    const Mask partial = less(alpha, splat(1));
    const Floats surplus = alpha - decoded(alpha);
    UNROLLED for (int c = 0; c < 3; c++) {
        const Mask carried = partial & less(channel[c], alpha);
        const Floats light = decoded(lanes_select(carried, channel[c] / alpha, channel[c]));
        channel[c] =
            lanes_select(carried, light * alpha, lanes_select(partial, light + surplus, light));
    }
}

LANES_INLINE bool same_colors(const Colors *a, const Colors *b, int channels) {
    Ints differences = {0};
    for (int c = 0; c < channels; c++)
        differences |= (Ints)a->channel[c] ^ (Ints)b->channel[c];
    return all(ints_equal(differences, splat_int(0)));
}

// The curve is costly, so a plain area takes its result from the vector before.
static void decode_premultiplied(Colors *colors, int count, bool has_alpha) {
    Colors before = {0};
    for (int i = 0; i < count; i++) {
        if (i > 0 && same_colors(&colors[i], &before, 3 + has_alpha)) {
            colors[i] = colors[i - 1];
            continue;
        }
        before = colors[i];
        if (has_alpha && any(less(before.channel[3], splat(1))))
            decode_translucent(&colors[i]);
        else
            for_light(&colors[i], 1, decoded);
    }
}

// The noise is evenly spread over just under half a step either way, so that an exact level stays
// as it is. The factors are 2^32 over the plastic number and its square, which leave no clumps.
static void dither(PixelGrid grid, Colors *colors, float levels) {
    for (int row = 0; row < grid.rows; row++) {
        const Uints for_row = (Uints)(grid.y + row * grid.height) * 2447445414U;
        for (int column = 0; column < grid.columns; column++, colors++) {
            const Ints spread =
                (Ints)((Uints)(grid.x + column * grid.width) * 3242174889U + for_row);
            const Floats noise = to_floats(spread >> 8) * (0.48f / (1 << 23) / levels);
            UNROLLED for (int c = 0; c < 3; c++) {
                colors->channel[c] += noise;
            }
        }
    }
}

void LANES_NAME(tone_map_colors)(const ToneMap *tone_map, const PixelGrid *grid, Colors *colors) {
    const int count = grid->columns * grid->rows;
    const float levels = (1LL << tone_map->format.depth) - 1;
    if (tone_map->aov != AOV_COLOR) {
        LANES_NAME(encode_data)(tone_map, colors, count);
        return;
    }
    if (tone_map->gain != 1 || tone_map->vignette > 0)
        apply_gain(*tone_map, *grid, colors);
    if (tone_map->curve == TONEMAP_ACES)
        for_light(colors, count, aces);
    if (tone_map->curve == TONEMAP_REINHARD)
        for_light(colors, count, reinhard);
    if (tone_map->straight)
        unpremultiply(colors, count, levels);
    if (tone_map->encode)
        encode(colors, count);
    if (tone_map->decode)
        decode_premultiplied(colors, count, tone_map->format.has_alpha);
    if (tone_map->dither)
        dither(*grid, colors, levels);
}
