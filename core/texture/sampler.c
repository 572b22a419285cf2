// 16-bit texels are weighed in fixed point, two to a multiply-add instruction.
#include "core/texture/sampler.h"

#include "core/simd/block.h"
#include "core/simd/lanes.h"
#include "core/texture/float_sampler.h"

enum { WEIGHT_BITS = 14, WEIGHT_ONE = 1 << WEIGHT_BITS };

// A bilinear look-up in one level. Each weight has the left texel's in its low half.
typedef struct {
    RowPlaces places; // of the lower left texels
    Ints lower_weights, upper_weights;
} Footprint;

// ---- One level

// In fixed point, from the centre of the border's first texel: at most 2^28 + 2^13.
LANES_INLINE Ints texel_position(Floats unit, int size, bool nearest) {
    const Ints from_edge = round_to_ints(unit * (float)(size * WEIGHT_ONE));
    if (nearest)
        return ints_min((from_edge & -WEIGHT_ONE) + WEIGHT_ONE, splat_int(size * WEIGHT_ONE));
    return from_edge + WEIGHT_ONE / 2;
}

LANES_INLINE void locate_with(TextureLevel level, const Floats2 *at, VectorSet set,
                              TextureWrap wrap, bool nearest, Footprint *footprints) {
    FOR_EACH_VECTOR (i, set) {
        const Ints x = texel_position(wrap_coordinate(at[i].x, wrap), level.width, nearest);
        const Ints y = texel_position(wrap_coordinate(at[i].y, wrap), level.height, nearest);
        place_rows(&footprints[i].places,
                   multiply_add_halves(y >> WEIGHT_BITS, splat_int(level.stride)) +
                       (x >> WEIGHT_BITS),
                   sizeof(Texel));
        // The four weights add up to exactly WEIGHT_ONE, so a plain colour comes back as it is.
        const Ints right = x & (WEIGHT_ONE - 1), above = y & (WEIGHT_ONE - 1);
        const Ints diagonal = multiply_add_halves(right, above) >> WEIGHT_BITS;
        const Ints upper = (above - diagonal) | diagonal << 16;
        footprints[i].upper_weights = upper;
        footprints[i].lower_weights = ((WEIGHT_ONE - right) | right << 16) - upper;
    }
}

static void locate(const Texture *texture, int level, const Floats2 *at, VectorSet set,
                   Footprint *footprints) {
    const bool nearest = texture->filter == FILTER_NEAREST;
    if (texture->wrap == WRAP_REPEAT && !nearest)
        locate_with(texture->levels[level], at, set, WRAP_REPEAT, false, footprints);
    else if (texture->wrap == WRAP_CLAMP && !nearest)
        locate_with(texture->levels[level], at, set, WRAP_CLAMP, false, footprints);
    else
        locate_with(texture->levels[level], at, set, texture->wrap, nearest, footprints);
}

// For each channel, the two texels side by side in the lower row, and those in the upper.
LANES_INLINE void load_pairs(TextureLevel level, const RowPlaces *places, Ints lower[4],
                             Ints upper[4]) {
    UNROLLED for (int k = 0; k < 4; k++) {
        lower[k] = interleave_halves(load_rows(level.texels, places, k));
        upper[k] = interleave_halves(load_rows(level.texels + level.stride, places, k));
        LOAD_HERE(lower[k]);
        LOAD_HERE(upper[k]);
    }
    transpose_rows(lower);
    transpose_rows(upper);
}

// With `weights`, the look-ups are multiplied by those and added to the texels.
LANES_INLINE void fetch(TextureLevel level, const Footprint *footprints, VectorSet set,
                        Channels channels, const Floats *weights, Texels *texels) {
    FOR_EACH_VECTOR (i, set) {
        const Footprint *footprint = &footprints[i];
        Ints lower[4], upper[4];
        load_pairs(level, &footprint->places, lower, upper);
        UNROLLED for (int c = 0; c < 4; c++) {
            if (!(channels >> c & 1))
                continue;
            const Ints sum = multiply_add_halves(lower[c], footprint->lower_weights) +
                             multiply_add_halves(upper[c], footprint->upper_weights);
            const Floats value =
                to_floats(sum + TEXEL_BIAS * WEIGHT_ONE) * (1.0f / 65535 / WEIGHT_ONE);
            texels[i].channel[c] = weights ? texels[i].channel[c] + weights[i] * value : value;
        }
    }
}

static void sample_level(const Texture *texture, int level, const Floats2 *at, VectorSet set,
                         Channels channels, const Floats *weights, Texels *texels) {
    if (texture->format != TEXTURE_RGBA_16) {
        sample_float_level(texture, level, at, set, channels, weights, texels);
        return;
    }
    Footprint footprints[MAX_VECTORS];
    locate(texture, level, at, set, footprints);
    switch (channels) {
#define FETCH(these)                                                                               \
    case these:                                                                                    \
        fetch(texture->levels[level], footprints, set, these, weights, texels);                    \
        break;
        FETCH(RED)
        FETCH(RED_GREEN)
        FETCH(RGB)
        FETCH(ALPHA)
        FETCH(RGBA)
    }
}

static void fill(Texels *texels, VectorSet set, int channel, float value) {
    FOR_EACH_VECTOR (i, set) {
        texels[i].channel[channel] = splat(value);
    }
}

// ---- Mipmaps

// Sets `squares` to the square of the longer of each quad's two steps, in texels of the first
// level. Returns the vectors in which any is above 1.
static VectorSet measure_steps(TextureLevel first, const Floats2 *at, VectorSet set,
                               Floats *squares) {
    VectorSet minified = 0;
    FOR_EACH_VECTOR (i, set) {
        const Floats x = quad_steps(at[i].x) * (float)first.width;
        const Floats y = quad_steps(at[i].y) * (float)first.height;
        squares[i] = quad_longer_step(x * x + y * y);
        minified |= vector_if_any(less(splat(1), squares[i]), i);
    }
    return minified;
}

// The offsets, if there are any, are in that level's texels.
static void sample_shifted(const Texture *texture, int level, const Floats2 *at,
                           const Floats2 *offsets, VectorSet set, Channels channels,
                           const Floats *weights, Texels *texels) {
    Floats2 shifted[MAX_VECTORS];
    FOR_EACH_VECTOR (i, offsets ? set : 0) {
        shifted[i] = (Floats2){at[i].x + offsets[i].x / (float)texture->levels[level].width,
                               at[i].y + offsets[i].y / (float)texture->levels[level].height};
    }
    sample_level(texture, level, offsets ? shifted : at, set, channels, weights, texels);
}

// Visits each level that any lane wants. A lane weighs the others by 0, which adds nothing. The
// levels of detail have been clamped.
static void sample_levels(const Texture *texture, const Floats2 *at, const Floats2 *offsets,
                          VectorSet set, Channels channels, const Floats *lods, Texels *texels) {
    for (int c = 0; c < 4; c++) // adding to -0 changes no number, not even -0
        fill(texels, channels >> c & 1 ? set : 0, c, -0.0f);
    for (int level = 0; set; level++) {
        Floats weights[MAX_VECTORS];
        VectorSet here = 0, beyond = 0;
        FOR_EACH_VECTOR (i, set) {
            weights[i] = positive(1 - lanes_abs(lods[i] - (float)level));
            here |= vector_if_any(less(splat(0), weights[i]), i);
            beyond |= vector_if_any(less(splat(level), lods[i]), i);
        }
        sample_shifted(texture, level, at, offsets, here, channels, weights, texels);
        set = beyond;
    }
}

// Fills in the channels that are the same everywhere, and gives the others.
static Channels fill_constant(const Texture *texture, VectorSet set, Channels channels,
                              Texels *texels) {
    const Channels constant = channels & (texture->solid ? RGBA : texture->opaque ? ALPHA : 0);
    for (int c = 0; c < 4; c++)
        if (constant >> c & 1)
            fill(texels, set, c, (texture->levels->texels->channel[c] + TEXEL_BIAS) / 65535.0f);
    return channels & ~constant;
}

void sample_at(const Texture *texture, const Floats2 *at, VectorSet set, Channels channels,
               Texels *texels) {
    channels = fill_constant(texture, set, channels, texels);
    if (!channels)
        return;
    Floats lods[MAX_VECTORS];
    const VectorSet minified =
        texture->level_count > 1 ? measure_steps(texture->levels[0], at, set, lods) : 0;
    sample_level(texture, 0, at, set & ~minified, channels, NULL, texels);
    FOR_EACH_VECTOR (i, minified) {
        lods[i] = lanes_clamp(0.5f * lanes_log2(lods[i]), 0, texture->level_count - 1);
    }
    if (minified)
        sample_levels(texture, at, NULL, minified, channels, lods, texels);
}

void sample_at_levels(const Texture *texture, const Floats2 *at, const Floats *lods,
                      const Floats2 *offsets, VectorSet set, Channels channels, Texels *texels) {
    channels = fill_constant(texture, set, channels, texels);
    if (!channels)
        return;
    Floats clamped[MAX_VECTORS];
    VectorSet minified = 0;
    FOR_EACH_VECTOR (i, lods ? set : 0) {
        clamped[i] = lanes_clamp(lods[i], 0, texture->level_count - 1);
        minified |= vector_if_any(less(splat(0), clamped[i]), i);
    }
    sample_shifted(texture, 0, at, offsets, set & ~minified, channels, NULL, texels);
    if (minified)
        sample_levels(texture, at, offsets, minified, channels, clamped, texels);
}
