// Chooses the levels of detail, and blends the look-ups in them.
#include "core/texture/sampler.h"

#include "core/simd/block.h"
#include "core/simd/gather.h"
#include "core/simd/lanes.h"
#include "core/texture/fixed_sampler.h"
#include "core/texture/float_sampler.h"

static void sample_level(const Texture *texture, int level, const Floats2 *at, VectorSet set,
                         Channels channels, LevelWeights weights, Texels *texels) {
    if (set)
        (texture->format == TEXTURE_RGBA_16 ? sample_fixed_level : sample_float_level)(
            texture, level, at, set, channels, weights, texels);
}

// A quad has one level of detail, so four vectors' quads fit in one vector. For a group of vectors,
// gives the square of the longer of each quad's two steps, in texels of the first level.
LANES_INLINE Floats measure_steps(TextureLevel first, const Floats2 *at, const unsigned group[4]) {
    Ints x[4], y[4];
    UNROLLED for (int k = 0; k < 4; k++) {
        x[k] = (Ints)at[group[k]].x;
        y[k] = (Ints)at[group[k]].y;
    }
    transpose_rows(x);
    transpose_rows(y);
    Floats squares[2];
    UNROLLED for (int step = 0; step < 2; step++) {
        const Floats across = ((Floats)x[1 + step] - (Floats)x[0]) * (float)first.width;
        const Floats up = ((Floats)y[1 + step] - (Floats)y[0]) * (float)first.height;
        squares[step] = across * across + up * up;
    }
    return lanes_max(squares[0], squares[1]);
}

// Takes the next four vectors out of a set. If there are fewer, the last of all stands in.
LANES_INLINE void take_group(VectorSet *set, VectorSet last, unsigned group[4]) {
    UNROLLED for (int k = 0; k < 4; k++) {
        group[k] = __builtin_ctz(*set | last);
        *set &= *set - 1;
    }
}

// Returns the vectors in which any quad's level of detail may be above 0, and sets those.
LANES_INLINE VectorSet find_levels(const Texture *texture, const Floats2 *at, VectorSet set,
                                   Floats *lods) {
    const VectorSet last = (VectorSet)1 << (31 - __builtin_clz(set));
    Floats squares[MAX_VECTORS / 4], most = splat(1);
    unsigned group[4];
    int count = 0;
    for (VectorSet left = set; left; count++) {
        take_group(&left, last, group);
        squares[count] = measure_steps(texture->levels[0], at, group);
        most = lanes_max(squares[count], most);
    }
    if (!any(less(splat(1), most)))
        return 0;
    VectorSet minified = 0;
    for (int i = 0; i < count; i++) {
        const VectorSet before = set;
        take_group(&set, last, group);
        minified |= any(less(splat(1), squares[i])) ? before ^ set : 0;
        const Floats lod = lanes_clamp(0.5f * lanes_log2(squares[i]), 0, texture->level_count - 1);
        lods[group[0]] = (Floats)REORDERED(lod, QUAD_CORNER);
        lods[group[1]] = (Floats)REORDERED(lod, QUAD_RIGHT);
        lods[group[2]] = (Floats)REORDERED(lod, QUAD_BELOW);
        lods[group[3]] = (Floats)REORDERED(lod, QUAD_OPPOSITE);
    }
    return minified;
}

// The offsets, if there are any, are in that level's texels.
static void sample_shifted(const Texture *texture, int level, const Floats2 *at,
                           const Floats2 *offsets, VectorSet set, Channels channels,
                           LevelWeights weights, Texels *texels) {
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
    Floats least = splat(TEXTURE_MAX_LEVELS);
    FOR_EACH_VECTOR (i, set) {
        least = lanes_min(least, lods[i]);
    }
    int level = 0;
    while (!any(less(least, splat(level + 1))))
        level++;
    for (VectorSet begun = 0; set; level++) {
        Floats weights[MAX_VECTORS];
        VectorSet here = 0, beyond = 0;
        FOR_EACH_VECTOR (i, set) {
            weights[i] = positive(1 - lanes_abs(lods[i] - (float)level));
            here |= vector_if_any(less(splat(0), weights[i]), i);
            beyond |= vector_if_any(less(splat(level), lods[i]), i);
        }
        sample_shifted(texture, level, at, offsets, here, channels, (LevelWeights){weights, begun},
                       texels);
        begun |= here;
        set = beyond;
    }
}

// Fills in the channels that are the same everywhere, and gives the others.
LANES_INLINE Channels fill_constant(const Texture *texture, VectorSet set, Channels channels,
                                    Texels *texels) {
    const Channels constant = channels & (texture->solid ? RGBA : texture->opaque ? ALPHA : 0);
    if (!constant)
        return channels;
    Floats values[4];
    UNROLLED for (int c = 0; c < 4; c++) {
        values[c] = splat((texture->levels->texels->channel[c] + TEXEL_BIAS) / 65535.0f);
    }
    FOR_EACH_VECTOR (i, set) {
        UNROLLED for (int c = 0; c < 4; c++) {
            if (constant >> c & 1)
                texels[i].channel[c] = values[c];
        }
    }
    return channels & ~constant;
}

void sample_at(const Texture *texture, const Floats2 *at, VectorSet set, Channels channels,
               Texels *texels) {
    channels = fill_constant(texture, set, channels, texels);
    if (!channels || !set)
        return;
    Floats lods[MAX_VECTORS];
    const VectorSet minified = texture->level_count > 1 ? find_levels(texture, at, set, lods) : 0;
    sample_level(texture, 0, at, set & ~minified, channels, (LevelWeights){0}, texels);
    if (minified)
        sample_levels(texture, at, NULL, minified, channels, lods, texels);
}

void sample_at_levels(const Texture *texture, const Floats2 *at, const Floats *lods,
                      const Floats2 *offsets, VectorSet set, Channels channels, Texels *texels) {
    channels = fill_constant(texture, set, channels, texels);
    if (!channels || !set)
        return;
    Floats clamped[MAX_VECTORS];
    VectorSet minified = 0;
    FOR_EACH_VECTOR (i, lods ? set : 0) {
        clamped[i] = lanes_clamp(lods[i], 0, texture->level_count - 1);
        minified |= vector_if_any(less(splat(0), clamped[i]), i);
    }
    sample_shifted(texture, 0, at, offsets, set & ~minified, channels, (LevelWeights){0}, texels);
    if (minified)
        sample_levels(texture, at, offsets, minified, channels, clamped, texels);
}
