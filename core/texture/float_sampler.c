#include "core/texture/float_sampler.h"

#include "core/simd/lanes.h"

// As on a GPU, a look-up snaps to 1/256 of a texel. One that aims at a texel's centre therefore
// gets that texel exactly, despite the rounding of its coordinates.
enum { SUBTEXEL_BITS = 8, SUBTEXELS = 1 << SUBTEXEL_BITS };

// Along one axis: the two texels that a look-up lies between, and the second one's weight.
typedef struct {
    Ints first, second;
    Floats weight;
} Span;

LANES_INLINE Span locate(Floats coordinate, int size, TextureWrap wrap, bool nearest) {
    const Ints from_edge =
        round_to_ints(wrap_coordinate(coordinate, wrap) * (float)(size * SUBTEXELS));
    const Ints zero = {0}, last = splat_int(size - 1);
    if (nearest) {
        const Ints texel = ints_min(from_edge >> SUBTEXEL_BITS, last);
        return (Span){texel, texel, splat(0)};
    }
    const Ints from_centre = from_edge - SUBTEXELS / 2, first = from_centre >> SUBTEXEL_BITS;
    const bool repeat = wrap == WRAP_REPEAT;
    return (Span){select_ints(is_negative(first), repeat ? last : zero, first),
                  select_ints(ints_equal(first, last), repeat ? zero : last, first + 1),
                  to_floats(from_centre & (SUBTEXELS - 1)) * (1.0f / SUBTEXELS)};
}

// A weight of 0 gives `a` bit for bit, whatever `b` is, so that skipping `b` changes nothing.
LANES_INLINE Texels lerp(Texels a, Texels b, Floats weight, Channels channels) {
    const Mask between = less(splat(0), weight);
    UNROLLED for (int c = 0; c < 4; c++) {
        if (channels >> c & 1)
            a.channel[c] =
                lanes_select(between, mix(a.channel[c], b.channel[c], weight), a.channel[c]);
    }
    return a;
}

LANES_INLINE Texels read_row(const TextureLevel *level, TextureFormat format, Ints y, Span across,
                             Channels channels) {
    const Ints start = y * level->stride;
    const Texels left = load_float_texels(level, format, start + across.first);
    if (!any(less(splat(0), across.weight)))
        return left;
    return lerp(left, load_float_texels(level, format, start + across.second), across.weight,
                channels);
}

LANES_INLINE void sample(const Texture *texture, TextureLevel level, TextureFormat format,
                         const Floats2 *at, VectorSet set, Channels channels, const Floats *weights,
                         Texels *texels) {
    const TextureWrap wrap = texture->wrap;
    const bool nearest = texture->filter == FILTER_NEAREST;
    FOR_EACH_VECTOR (i, set) {
        const Span across = locate(at[i].x, level.width, wrap, nearest);
        const Span up = locate(at[i].y, level.height, wrap, nearest);
        Texels value = read_row(&level, format, up.first, across, channels);
        if (any(less(splat(0), up.weight)))
            value = lerp(value, read_row(&level, format, up.second, across, channels), up.weight,
                         channels);
        UNROLLED for (int c = 0; c < 4; c++) {
            Floats *sum = &texels[i].channel[c];
            if (channels >> c & 1 && weights)
                put(sum, less(splat(0), weights[i]), *sum + weights[i] * value.channel[c]);
            else if (channels >> c & 1)
                *sum = value.channel[c];
        }
    }
}

void sample_float_level(const Texture *texture, int level, const Floats2 *at, VectorSet set,
                        Channels channels, const Floats *weights, Texels *texels) {
    const TextureLevel own = texture->levels[level];
    if (texture->format == TEXTURE_R_FLOAT)
        sample(texture, own, TEXTURE_R_FLOAT, at, set, channels, weights, texels);
    else if (channels == ALPHA)
        sample(texture, own, TEXTURE_RGBA_FLOAT, at, set, ALPHA, weights, texels);
    else if (channels == RGB)
        sample(texture, own, TEXTURE_RGBA_FLOAT, at, set, RGB, weights, texels);
    else
        sample(texture, own, TEXTURE_RGBA_FLOAT, at, set, channels, weights, texels);
}
