#include "core/texture/float_sampler.h"

#include "core/simd/block.h"
#include "core/simd/gather.h"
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

// A clamped look-up stays a texel short of the end and takes a weight of 1 there, so that its two
// texels always lie side by side. The size must be at least 2.
LANES_INLINE Span locate_clamped(Floats coordinate, int size) {
    const Floats from_centre = lanes_clamp(
        coordinate * (float)(size * SUBTEXELS) - 0.5f * SUBTEXELS, 0, (size - 1) * SUBTEXELS);
    const Ints position = round_to_ints(from_centre);
    const Ints first = ints_min(position >> SUBTEXEL_BITS, splat_int(size - 2));
    return (Span){first, first + 1, to_floats(position - first * SUBTEXELS) * (1.0f / SUBTEXELS)};
}

// Where a vector's four texels lie: left and right in the lower row, then in the upper. If they are
// adjacent, only the first is filled in.
typedef struct {
    RowPlaces places[4];
    Floats across, up;
    WideBlock block; // of the first texels, if they are one
} Footprint;

typedef struct {
    VectorSet between; // the vectors that have a lane between texels
    VectorSet blocks;  // those that have a block
} Kinds;

LANES_INLINE Kinds locate_all(const Texture *texture, const TextureLevel *level, size_t texel_size,
                              bool adjacent, const Floats2 *at, VectorSet set,
                              Footprint *footprints) {
    const TextureWrap wrap = texture->wrap;
    const bool nearest = texture->filter == FILTER_NEAREST;
    const Ints stride = splat_int(level->stride);
    Kinds kinds = {0};
    FOR_EACH_VECTOR (i, set) {
        const Span across = adjacent ? locate_clamped(at[i].x, level->width)
                                     : locate(at[i].x, level->width, wrap, nearest);
        const Span up = adjacent ? locate_clamped(at[i].y, level->height)
                                 : locate(at[i].y, level->height, wrap, nearest);
        const Ints lower = multiply_add_halves(up.first, stride),
                   upper = multiply_add_halves(up.second, stride);
        Footprint *f = &footprints[i];
        place_rows(&f->places[0], lower + across.first, texel_size);
        if (!adjacent) {
            place_rows(&f->places[1], lower + across.second, texel_size);
            place_rows(&f->places[2], upper + across.first, texel_size);
            place_rows(&f->places[3], upper + across.second, texel_size);
        }
        f->across = across.weight;
        f->up = up.weight;
        kinds.between |= vector_if_any(less(splat(0), across.weight + up.weight), i);
        if (adjacent && texel_size == sizeof(Row))
            kinds.blocks |= (VectorSet)is_block(level, lower + across.first, &f->block) << i;
    }
    return kinds;
}

// Weights of 0 and 1 give `a` and `b` exactly, since texels are finite, but for the sign of a zero.
LANES_INLINE Floats lerp(Floats a, Floats b, Floats weight) {
    return a * (1 - weight) + b * weight;
}

LANES_INLINE Ints bilinear(const Floats corners[4], Floats across, Floats up) {
    return (Ints)lerp(lerp(corners[0], corners[1], across), lerp(corners[2], corners[3], across),
                      up);
}

// Mixes the whole texels of the lanes that load_rows takes for `k`, each with its own weights.
LANES_INLINE Ints mix_texels(const TextureLevel *level, int channels, bool adjacent,
                             const Footprint *f, int k, Ints across, Ints up) {
    Floats corners[4];
    UNROLLED for (int i = 0; i < 4; i++) {
        const size_t offset = adjacent ? (size_t)(i / 2 * level->stride + i % 2) * channels : 0;
        corners[i] = (Floats)load_rows(level->floats + offset, &f->places[adjacent ? 0 : i], k);
    }
    return bilinear(corners, (Floats)across, (Floats)up);
}

// Only the result needs transposing.
LANES_INLINE void filter(const TextureLevel *level, int channels, bool adjacent, const Footprint *f,
                         Ints words[4]) {
#define MIX(k, SOURCE)                                                                             \
    mix_texels(level, channels, adjacent, f, k, REORDERED(f->across, SOURCE),                      \
               REORDERED(f->up, SOURCE))
    words[0] = MIX(0, QUAD_CORNER);
    words[1] = MIX(1, QUAD_RIGHT);
    words[2] = MIX(2, QUAD_BELOW);
    words[3] = MIX(3, QUAD_OPPOSITE);
    transpose_rows(words);
}

LANES_INLINE void filter_block(const TextureLevel *level, const Footprint *f, Ints words[4]) {
    prefetch_next_tile(f->block);
    UNROLLED for (int k = 0; k < 4; k++) {
        Floats corners[4];
        UNROLLED for (int i = 0; i < 4; i++) {
            corners[i] = (Floats)load_ints(part_start(f->block, k) + i / 2 * level->stride + i % 2);
        }
        words[k] = bilinear(corners, spread_over_part(f->across, k), spread_over_part(f->up, k));
    }
    unpack_parts(words);
}

// For one channel it is quicker to transpose first. One row holds two adjacent single floats.
LANES_INLINE Ints filter_channel(const TextureLevel *level, int channels, int channel,
                                 bool adjacent, const Footprint *f) {
    Floats corners[4];
    Ints words[4];
    UNROLLED for (int i = 0; i < 4; i++) {
        const bool is_loaded = adjacent && channels == 1 && i % 2;
        const size_t offset = adjacent ? (size_t)(i / 2 * level->stride + i % 2) * channels : 0;
        if (!is_loaded)
            gather_rows(level->floats + offset, &f->places[adjacent ? 0 : i], 1, words);
        corners[i] = (Floats)words[channel + is_loaded];
    }
    return bilinear(corners, f->across, f->up);
}

// One channel reads as (r, r, r, 1). Adding 0 drops the sign of a zero, which the ways below
// could give differently.
LANES_INLINE void give(const Ints words[4], TextureFormat format, Channels channels,
                       const Floats *weight, Texels *texels) {
    UNROLLED for (int c = 0; c < 4; c++) {
        const Floats value = format == TEXTURE_RGBA_FLOAT ? (Floats)words[c]
                             : c < 3                      ? (Floats)words[0]
                                                          : splat(1);
        Floats *sum = &texels->channel[c];
        if (channels >> c & 1 && weight)
            put(sum, less(splat(0), *weight), *sum + *weight * (value + 0.0f));
        else if (channels >> c & 1)
            *sum = value + 0.0f;
    }
}

LANES_INLINE void sample_with(const Texture *texture, TextureLevel level, TextureFormat format,
                              bool adjacent, const Floats2 *at, VectorSet set, Channels channels,
                              const Floats *weights, Texels *texels) {
    const int stored = format == TEXTURE_R_FLOAT ? 1 : 4;
    Footprint footprints[MAX_VECTORS];
    const Kinds kinds =
        locate_all(texture, &level, stored * sizeof(float), adjacent, at, set, footprints);
    Ints words[4] = {0};
    FOR_EACH_VECTOR (i, kinds.blocks) {
        if (kinds.between >> i & 1)
            filter_block(&level, &footprints[i], words);
        else
            load_wide_block(footprints[i].block, words);
        give(words, format, channels, weights ? &weights[i] : NULL, &texels[i]);
    }
    FOR_EACH_VECTOR (i, set & ~kinds.between & ~kinds.blocks) {
        gather_rows(level.floats, &footprints[i].places[0], 1, words);
        give(words, format, channels, weights ? &weights[i] : NULL, &texels[i]);
    }
    FOR_EACH_VECTOR (i, kinds.between & ~kinds.blocks) {
        if (stored == 1)
            words[0] = filter_channel(&level, 1, 0, adjacent, &footprints[i]);
        else if (channels == ALPHA)
            words[3] = filter_channel(&level, 4, 3, adjacent, &footprints[i]);
        else
            filter(&level, stored, adjacent, &footprints[i], words);
        give(words, format, channels, weights ? &weights[i] : NULL, &texels[i]);
    }
}

LANES_INLINE void sample(const Texture *texture, TextureLevel level, TextureFormat format,
                         const Floats2 *at, VectorSet set, Channels channels, const Floats *weights,
                         Texels *texels) {
    if (texture->wrap == WRAP_CLAMP && texture->filter != FILTER_NEAREST && level.width > 1 &&
        level.height > 1)
        sample_with(texture, level, format, true, at, set, channels, weights, texels);
    else
        sample_with(texture, level, format, false, at, set, channels, weights, texels);
}

void sample_float_level(const Texture *texture, int level, const Floats2 *at, VectorSet set,
                        Channels channels, LevelWeights weights, Texels *texels) {
    const TextureLevel own = texture->levels[level];
    const Floats *shares = weights.values;
    FOR_EACH_VECTOR (i, shares ? set & ~weights.begun : 0) {
        for (int c = 0; c < 4; c++) // adding to -0 changes no number, not even -0
            texels[i].channel[c] = channels >> c & 1 ? splat(-0.0f) : texels[i].channel[c];
    }
    if (texture->format == TEXTURE_R_FLOAT)
        sample(texture, own, TEXTURE_R_FLOAT, at, set, channels, shares, texels);
    else if (channels == ALPHA)
        sample(texture, own, TEXTURE_RGBA_FLOAT, at, set, ALPHA, shares, texels);
    else if (channels == RGB)
        sample(texture, own, TEXTURE_RGBA_FLOAT, at, set, RGB, shares, texels);
    else
        sample(texture, own, TEXTURE_RGBA_FLOAT, at, set, channels, shares, texels);
}
