// Texture look-ups by OpenGL's rules, with 14-bit weights on 16-bit texels.
#pragma once

#include "core/assets/texture.h"
#include "core/base/block.h"
#include "core/base/lanes_math.h"

// The channels that a look-up computes; the others come back as 0.
enum { RED = 1, GREEN = 2, BLUE = 4, ALPHA = 8, RGB = 7, RGBA = 15 };

typedef struct {
    Floats channel[4];
} Texels;

typedef struct {
    const Texture *texture;
    float tiling[2], offset[2];
} Sampler;

// ---- Once a frame

// The shift of a coordinate after which the texture repeats, or 0 if it is clamped.
LANES_INLINE double texture_period(const Texture *texture) {
    return texture->wrap == WRAP_REPEAT || texture->solid ? 1
           : texture->wrap == WRAP_MIRROR                 ? 2
                                                          : 0;
}

// Takes whole periods off a shift, so that it stays precise as a float however late the time is.
LANES_INLINE float texture_reduce(const Texture *texture, double shift) {
    const double period = texture_period(texture);
    return period > 0 ? period * scalar_fract(shift / period) : shift;
}

LANES_INLINE bool texture_needs_quads(const TextureUse *use) {
    return use->texture && use->texture->level_count > 1 && !use->texture->solid;
}

LANES_INLINE Sampler sampler_scrolled(const TextureUse *use, Vec2 scroll) {
    return (Sampler){use->texture,
                     {use->tiling.x, use->tiling.y},
                     {texture_reduce(use->texture, use->offset.x + scroll.x),
                      texture_reduce(use->texture, use->offset.y + scroll.y)}};
}

LANES_INLINE Sampler sampler_for(const TextureUse *use) {
    return sampler_scrolled(use, (Vec2){0, 0});
}

// ---- One level

enum { WEIGHT_BITS = 14, WEIGHT_ONE = 1 << WEIGHT_BITS };

// Into 0 to 1, where the level's border does the rest. NaN gives 0.
LANES_INLINE Floats wrap_coordinate(Floats x, TextureWrap wrap) {
    if (wrap == WRAP_REPEAT)
        return positive(fract(x));
    return saturate(wrap == WRAP_CLAMP ? x : 1 - lanes_abs(2 * fract(0.5f * x) - 1));
}

// In fixed point, from the centre of the border's first texel: at most 2^28 + 2^13.
LANES_INLINE Ints texel_position(Floats wrapped, int size, bool nearest) {
    const Ints from_edge = round_to_ints(wrapped * (float)(size * WEIGHT_ONE));
    if (nearest)
        return ints_min((from_edge & -WEIGHT_ONE) + WEIGHT_ONE, splat_int(size * WEIGHT_ONE));
    return from_edge + WEIGHT_ONE / 2;
}

// For each channel, texel (column, row) in a lane's low half and the one to its right in the high
// half; then the same for the next row.
LANES_INLINE void fetch_texel_pairs(const TextureLevel *level, Ints column, Ints row,
                                    Ints pairs[2][4]) {
#ifdef LANES_HAVE_WINDOWS
    const Ints place = column | row << 16, corner = least_halves(place), local = place - corner;
    if (all(ints_equal((local + 0x10001) & ~0x30003, splat_int(0)))) {
        const Texel *first =
            level->texels + (corner[0] >> 16) * level->stride + (corner[0] & 0xffff);
        const Window window = load_window(first, level->stride * sizeof(Texel));
        const Ints left = multiply_add_halves(local, splat_int(4 | 16 << 16));
        const Ints both = (left | left << 16) + (4 << 16);
        UNROLLED for (int c = 0; c < 4; c++) {
            pairs[0][c] = window_pick(window, both + c * 0x10001);
            pairs[1][c] = window_pick(window, both + (c + 16) * 0x10001);
        }
        return;
    }
#endif
    RowPlaces places;
    place_rows(&places, multiply_add_halves(row, splat_int(level->stride)) + column);
    UNROLLED for (int y = 0; y < 2; y++) {
        Ints words[4]; // the left texel's RG and BA, then the right one's
        gather_rows(level->texels + y * level->stride, &places, words);
        UNROLLED for (int half = 0; half < 2; half++) {
            const Uints left = (Uints)words[half], right = (Uints)words[half + 2];
            pairs[y][2 * half] = (Ints)((left & 0xffff) | right << 16);
            pairs[y][2 * half + 1] = (Ints)(left >> 16 | (right & 0xffff0000));
        }
    }
}

// `at` is wrapped.
LANES_INLINE Texels sample_level(const TextureLevel *level, Floats2 at, bool nearest,
                                 unsigned channels) {
    const Ints x = texel_position(at.x, level->width, nearest);
    const Ints y = texel_position(at.y, level->height, nearest);
    Ints pairs[2][4];
    fetch_texel_pairs(level, x >> WEIGHT_BITS, y >> WEIGHT_BITS, pairs);

    // The four weights add up to exactly WEIGHT_ONE, so a plain colour comes back as it is stored.
    const Ints right = x & (WEIGHT_ONE - 1), above = y & (WEIGHT_ONE - 1);
    const Ints diagonal = multiply_add_halves(right, above) >> WEIGHT_BITS;
    const Ints upper_weights = (above - diagonal) | diagonal << 16;
    const Ints lower_weights = ((WEIGHT_ONE - right) | right << 16) - upper_weights;

    Texels result = {0};
    UNROLLED for (int c = 0; c < 4; c++) {
        if (!(channels >> c & 1))
            continue;
        const Ints sum = multiply_add_halves(pairs[0][c], lower_weights) +
                         multiply_add_halves(pairs[1][c], upper_weights);
        result.channel[c] = to_floats(sum + TEXEL_BIAS * WEIGHT_ONE) * (1.0f / 65535 / WEIGHT_ONE);
    }
    return result;
}

// For a clamped, bilinear texture.
LANES_INLINE Texels sample_clamped(const Texture *texture, Floats2 at, unsigned channels) {
    return sample_level(texture->levels, (Floats2){saturate(at.x), saturate(at.y)}, false,
                        channels);
}

// ---- Mipmaps

// The square of the longer of a quad's two steps, in texels of the first level.
LANES_INLINE Floats footprint_squared(const Texture *texture, Floats2 at) {
    const Floats x = at.x * (float)texture->levels[0].width;
    const Floats y = at.y * (float)texture->levels[0].height;
    const Floats2 across = {quad_step_x(x), quad_step_x(y)},
                  down = {quad_step_y(x), quad_step_y(y)};
    return lanes_max(across.x * across.x + across.y * across.y, down.x * down.x + down.y * down.y);
}

// Visits each level that any lane wants. A lane weighs the others by 0, which adds nothing.
LANES_INLINE Texels sample_levels(const Texture *texture, Floats2 wrapped, Floats footprint,
                                  unsigned channels) {
    const Floats detail = lanes_clamp(0.5f * lanes_log2(footprint), 0, texture->level_count - 1);
    int level = 0;
    while (!any(less(detail, splat(level + 1))))
        level++;
    Texels sum = {0};
    do {
        const Floats weight = positive(1 - lanes_abs(detail - (float)level));
        const Texels texels = sample_level(&texture->levels[level], wrapped, false, channels);
        UNROLLED for (int c = 0; c < 4; c++) {
            if (channels >> c & 1)
                sum.channel[c] += weight * texels.channel[c];
        }
    } while (any(less(splat(level++), detail)));
    return sum;
}

// ---- Look-ups

LANES_INLINE Floats2 sampler_place(const Sampler *sampler, Floats2 uv) {
    return (Floats2){uv.x * sampler->tiling[0] + sampler->offset[0],
                     uv.y * sampler->tiling[1] + sampler->offset[1]};
}

// At a final coordinate.
LANES_INLINE Texels sample_at(const Texture *texture, Floats2 at, unsigned channels) {
    if (texture->solid) {
        Texels plain = {0};
        UNROLLED for (int c = 0; c < 4; c++) {
            if (channels >> c & 1)
                plain.channel[c] =
                    splat((texture->levels[0].texels->channel[c] + TEXEL_BIAS) / 65535.0f);
        }
        return plain;
    }
    const Floats2 wrapped = {wrap_coordinate(at.x, texture->wrap),
                             wrap_coordinate(at.y, texture->wrap)};
    if (texture->level_count > 1) {
        const Floats footprint = footprint_squared(texture, at);
        if (any(less(splat(1), footprint)))
            return sample_levels(texture, wrapped, footprint, channels);
    }
    return sample_level(texture->levels, wrapped, texture->filter == FILTER_NEAREST, channels);
}

// At uv * tiling + offset.
LANES_INLINE Texels sample(const Sampler *sampler, Floats2 uv, unsigned channels) {
    return sample_at(sampler->texture, sampler_place(sampler, uv), channels);
}
