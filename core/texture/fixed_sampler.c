// 16-bit texels are weighed in fixed point, two to a multiply-add instruction.
#include "core/texture/fixed_sampler.h"

#include "core/simd/gather.h"
#include "core/simd/lanes.h"
#include "core/texture/ramp.h"

enum { WEIGHT_BITS = 14, WEIGHT_ONE = 1 << WEIGHT_BITS };

// A bilinear look-up in one level. Each weight has the left texel's in its low half.
typedef struct {
    RowPlaces places; // of the lower left texels
    Ints lower_weights, upper_weights;
} Footprint;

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

// `sum` is that of biased texels times their weights.
LANES_INLINE void give(Floats *result, Ints sum, const Floats *weight, bool adds) {
    const Floats value = to_floats(sum + TEXEL_BIAS * WEIGHT_ONE) * (1.0f / 65535 / WEIGHT_ONE);
    *result = !weight ? value : adds ? *result + *weight * value : *weight * value;
}

LANES_INLINE void fetch(TextureLevel level, const Footprint *footprints, VectorSet set,
                        Channels channels, const Floats *weights, bool adds, Texels *texels) {
    FOR_EACH_VECTOR (i, set) {
        Ints lower[4], upper[4];
        load_pairs(level, &footprints[i].places, lower, upper);
        const Ints lower_weights = footprints[i].lower_weights;
        const Ints upper_weights = footprints[i].upper_weights;
        UNROLLED for (int c = 0; c < 4; c++) {
            if (channels >> c & 1)
                give(&texels[i].channel[c],
                     multiply_add_halves(lower[c], lower_weights) +
                         multiply_add_halves(upper[c], upper_weights),
                     weights ? &weights[i] : NULL, adds);
        }
    }
}

LANES_INLINE void fetch_weighted(TextureLevel level, const Footprint *footprints, VectorSet set,
                                 Channels channels, LevelWeights weights, Texels *texels) {
    if (!weights.values) {
        fetch(level, footprints, set, channels, NULL, false, texels);
        return;
    }
    fetch(level, footprints, set & ~weights.begun, channels, weights.values, false, texels);
    fetch(level, footprints, set & weights.begun, channels, weights.values, true, texels);
}

// ---- Ramps. The weights across one add up exactly, so two texels give what four would.

LANES_INLINE void locate_in_ramp(const Floats *coordinates, VectorSet set, int size,
                                 TextureWrap wrap, bool nearest, Ints *positions) {
    FOR_EACH_VECTOR (i, set) { // `coordinates` are one part of each Floats2
        positions[i] = texel_position(wrap_coordinate(coordinates[2 * i], wrap), size, nearest);
    }
}

LANES_INLINE void fetch_from_ramp(const int32_t *pairs, const Ints *positions, VectorSet set,
                                  const Floats *weights, bool adds, int channel, Texels *texels) {
    FOR_EACH_VECTOR (i, set) {
        const Ints pair = (Ints)lanes_look_up((const float *)pairs, positions[i] >> WEIGHT_BITS);
        const Ints second = positions[i] & (WEIGHT_ONE - 1);
        give(&texels[i].channel[channel],
             multiply_add_halves(pair, (WEIGHT_ONE - second) | second << 16),
             weights ? &weights[i] : NULL, adds);
    }
}

static void sample_ramp(const Texture *texture, int level, const Floats2 *at, VectorSet set,
                        Channels channels, LevelWeights weights, Texels *texels) {
    const Ramp *ramp = texture->ramp;
    const int size = ramp->along_v ? texture->levels[level].height : texture->levels[level].width;
    const Floats *coordinates = (const Floats *)at + ramp->along_v;
    const bool nearest = texture->filter == FILTER_NEAREST;
    Ints positions[MAX_VECTORS];
    if (texture->wrap == WRAP_REPEAT && !nearest)
        locate_in_ramp(coordinates, set, size, WRAP_REPEAT, false, positions);
    else
        locate_in_ramp(coordinates, set, size, texture->wrap, nearest, positions);
    for (int c = 0; c < 4; c++) {
        if (!(channels >> c & 1))
            continue;
        const int32_t *pairs = ramp_pairs(ramp, level, c);
        if (!weights.values) {
            fetch_from_ramp(pairs, positions, set, NULL, false, c, texels);
            continue;
        }
        fetch_from_ramp(pairs, positions, set & ~weights.begun, weights.values, false, c, texels);
        fetch_from_ramp(pairs, positions, set & weights.begun, weights.values, true, c, texels);
    }
}

void sample_fixed_level(const Texture *texture, int level, const Floats2 *at, VectorSet set,
                        Channels channels, LevelWeights weights, Texels *texels) {
    if (texture->ramp) {
        sample_ramp(texture, level, at, set, channels, weights, texels);
        return;
    }
    Footprint footprints[MAX_VECTORS];
    locate(texture, level, at, set, footprints);
    switch (channels) {
#define FETCH(these)                                                                               \
    case these:                                                                                    \
        fetch_weighted(texture->levels[level], footprints, set, these, weights, texels);           \
        break;
        FETCH(RED)
        FETCH(RED_GREEN)
        FETCH(RGB)
        FETCH(ALPHA)
        FETCH(RGBA)
    }
}
