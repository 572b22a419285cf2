// Textures, laid out for the sampler in sampler.h.
#pragma once

#include "core/image/image.h"
#include "core/math/vector.h"
#include "core/texture/texture_level.h"

typedef enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } TextureWrap;
typedef enum { FILTER_TRILINEAR, FILTER_BILINEAR, FILTER_NEAREST } TextureFilter;

// Images are stored in the first format. Passes also draw into the others.
typedef enum { TEXTURE_RGBA_16, TEXTURE_RGBA_FLOAT, TEXTURE_R_FLOAT } TextureFormat;

enum { CUBE_FACES = 6 };

typedef struct Texture {
    TextureFormat format;
    TextureWrap wrap;
    TextureFilter filter;
    bool opaque;        // alpha is 1 everywhere
    bool premultiplied; // by alpha, so that clear texels add no colour when they are filtered
    bool solid;         // all texels are equal
    int level_count; // 1 unless trilinear; each level is half the one before, rounded down, to 1x1
    TextureLevel levels[TEXTURE_MAX_LEVELS];
    struct Ramp *ramp;     // or NULL: see ramp.h
    struct Texture *faces; // a cube map has these, in the order of cube_map.h, and no levels
} Texture;

static inline int texture_channels(const Texture *texture) {
    return texture->format == TEXTURE_R_FLOAT ? 1 : 4;
}

// The same for a float texture: the first channel of texel (0, y).
static inline float *texture_float_row(const Texture *texture, int level, int y) {
    const TextureLevel *own = &texture->levels[level];
    return own->floats + (size_t)y * own->stride * texture_channels(texture);
}

// The shift of a coordinate after which the texture repeats, or 0 if it is clamped.
static inline double texture_period(const Texture *texture) {
    return texture->wrap == WRAP_REPEAT || texture->solid ? 1
           : texture->wrap == WRAP_MIRROR                 ? 2
                                                          : 0;
}

// Takes whole periods off a shift, so that it stays precise as a float however late the time is.
static inline float texture_reduce(const Texture *texture, double shift) {
    const double period = texture_period(texture);
    return period > 0 ? period * scalar_fract(shift / period) : shift;
}

// What TextureUse.word means for a shader's texture. The first three are its parameter's choices.
typedef enum {
    CHANNEL_IMAGE, // or nothing, if there is no Texture
    CHANNEL_AUDIO,
    CHANNEL_PICTURE,
    CHANNEL_BUFFER_A, // the other buffers follow
} ChannelSource;

// How a model's map finds its coordinates, before an effect's tiling and offset.
typedef struct {
    int uv_set;          // 1 for the mesh's second set
    Affine transform;    // of (u, v, 0)
    TextureWrap wrap[2]; // along u and v; one may differ from the texture's
} UvMapping;

// A texture as an effect's parameter. It is sampled at uv * tiling + offset.
typedef struct {
    const Texture *texture; // NULL where a word stands in its place
    int word;               // then that word's index in the parameter's choices
    Vec2 tiling, offset;
    Color color; // of a plain texture that is animated, from which each frame makes its texels
    const UvMapping *mapping; // NULL for the mesh's first set as it is
} TextureUse;

// `decode_srgb` converts the colour channels to linear light before the mipmaps are averaged.
bool texture_from_image(Texture *texture, const Image *image, TextureWrap wrap,
                        TextureFilter filter, bool decode_srgb, Error *error);

// For a texture from an image whose alpha is coverage. It does nothing where that would change no
// look-up: if alpha, or the colour, is the same everywhere.
bool texture_premultiply(Texture *texture, Error *error);

// Makes `texture`, which is all zeros or an earlier one, a clamped texture for the caller to fill
// in. One that already has this form keeps its memory and its texels; a new one holds zero bytes.
bool texture_reserve(Texture *texture, TextureFormat format, int width, int height,
                     TextureFilter filter, Error *error);

// After the first level was filled in: computes the border and the other levels.
bool texture_update(Texture *texture, Error *error);

// Turns a texture that was made from an image upside down.
void texture_flip(Texture *texture);

void texture_free(Texture *texture);
