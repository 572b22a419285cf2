// Texture look-ups by OpenGL's rules, with 14-bit weights on 16-bit texels.
#pragma once

#include "core/effects/kernel.h"
#include "core/texture/texture.h"

// The channels that a look-up computes. It leaves the others as they are.
typedef enum { RED = 1, RED_GREEN = 3, RGB = 7, ALPHA = 8, RGBA = 15 } Channels;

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

LANES_INLINE Sampler sampler_scrolled(const TextureUse *use, Vec2 scroll) {
    return (Sampler){use->texture,
                     {use->tiling.x, use->tiling.y},
                     {texture_reduce(use->texture, use->offset.x + scroll.x),
                      texture_reduce(use->texture, use->offset.y + scroll.y)}};
}

LANES_INLINE Sampler sampler_for(const TextureUse *use) {
    return sampler_scrolled(use, (Vec2){0, 0});
}

// ---- Look-ups, for the vectors in a set

LANES_INLINE Floats2 sampler_place(const Sampler *sampler, Floats2 uv) {
    return (Floats2){uv.x * sampler->tiling[0] + sampler->offset[0],
                     uv.y * sampler->tiling[1] + sampler->offset[1]};
}

// At final coordinates.
#define sample_at LANES_NAME(sample_at)
void sample_at(const Texture *texture, const Floats2 *at, VectorSet set, Channels channels,
               Texels *texels);

// At the fragments' uv * tiling + offset.
#define sample_uv LANES_NAME(sample_uv)
void sample_uv(const Sampler *sampler, const Fragments *fragments, VectorSet set, Channels channels,
               Texels *texels);
