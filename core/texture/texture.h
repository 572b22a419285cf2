// Textures, laid out for the sampler in core/effects/sampler.h.
#pragma once

#include "core/image/image.h"
#include "core/math/vector.h"

typedef enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } TextureWrap;
typedef enum { FILTER_TRILINEAR, FILTER_BILINEAR, FILTER_NEAREST } TextureFilter;

// RGBA at 16 bits, less 32768: signed, so that one multiply-add instruction weighs two texels.
typedef struct {
    int16_t channel[4];
} Texel;

enum { TEXEL_BIAS = 32768, TEXTURE_MAX_LEVELS = 15 };

// Texel (x, y), with y = 0 at the bottom, is texels[(y + 1) * stride + x + 1]. A border one texel
// wide holds what lies beyond each edge (the far side when repeating, else the edge again), so a
// bilinear look-up never wraps.
typedef struct {
    int width, height;
    int stride; // texels: at least width + 2
    Texel *texels;
} TextureLevel;

// Texel (0, y). The border's rows are -1 and `height`.
static inline Texel *texture_row(const TextureLevel *level, int y) {
    return level->texels + (size_t)(y + 1) * level->stride + 1;
}

typedef struct {
    TextureWrap wrap;
    TextureFilter filter;
    bool opaque;     // alpha is 1 everywhere
    bool solid;      // all texels are equal
    int level_count; // 1 unless trilinear; each level is half the one before, rounded down, to 1x1
    TextureLevel levels[TEXTURE_MAX_LEVELS];
} Texture;

// A texture as an effect's parameter. It is sampled at uv * tiling + offset.
typedef struct {
    const Texture *texture; // NULL where a word stands in its place
    int word;               // then that word's index in the parameter's choices
    Vec2 tiling, offset;
} TextureUse;

// `decode_srgb` converts the colour channels to linear light before the mipmaps are averaged.
bool texture_from_image(Texture *texture, const Image *image, TextureWrap wrap,
                        TextureFilter filter, bool decode_srgb, Error *error);

// One clamped, bilinear level of zero bytes, for the caller to fill in and then give its border.
bool texture_create(Texture *texture, int width, int height, Error *error);
void texture_fill_border(const TextureLevel *level, TextureWrap wrap);

void texture_free(Texture *texture);
