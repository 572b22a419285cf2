#include "core/texture/texel_fetch.h"

#include "core/simd/lanes.h"

LANES_INLINE Mask is_inside(const TextureLevel *level, Ints x, Ints y) {
    return uints_less((Uints)x, (Uints)splat_int(level->width)) &
           uints_less((Uints)y, (Uints)splat_int(level->height));
}

static Texels fetch_anywhere(const Texture *texture, Ints x, Ints y, Ints levels) {
    const Ints zero = {0};
    Texels texels = {0};
    for (int level = 0; level < texture->level_count; level++) {
        const Mask here =
            ints_equal(levels, splat_int(level)) & is_inside(&texture->levels[level], x, y);
        if (any(here))
            put_texels(&texels, here,
                       load_texels(texture, level, select_ints(here, x, zero),
                                   select_ints(here, y, zero)));
        if (!any(ints_less(splat_int(level), levels)))
            break;
    }
    return texels;
}

// Simulations read their buffers this way. Returns the vectors that it could not serve.
LANES_INLINE VectorSet fetch_from_buffer(TextureLevel level, const Floats2 *at,
                                         const Floats *levels, VectorSet set, Channels channels,
                                         Texels *texels) {
    VectorSet left = 0;
    FOR_EACH_VECTOR (i, set) {
        const Ints x = (Ints)at[i].x, y = (Ints)at[i].y;
        if (!all(is_inside(&level, x, y) &
                 (levels ? ints_equal((Ints)levels[i], splat_int(0)) : ALL_LANES))) {
            left |= (VectorSet)1 << i;
            continue;
        }
        const Ints index = multiply_add_halves(y, splat_int(level.stride)) + x;
        const Texels found = load_float_texels(&level, TEXTURE_RGBA_FLOAT, index);
        UNROLLED for (int c = 0; c < 4; c++) {
            if (channels >> c & 1)
                texels[i].channel[c] = found.channel[c];
        }
    }
    return left;
}

void fetch_texels(const Texture *texture, const Floats2 *at, const Floats *levels, VectorSet set,
                  Channels channels, Texels *texels) {
    if (texture->format == TEXTURE_RGBA_FLOAT)
        set = channels == RED ? fetch_from_buffer(*texture->levels, at, levels, set, RED, texels)
                              : fetch_from_buffer(*texture->levels, at, levels, set, RGBA, texels);
    FOR_EACH_VECTOR (i, set) {
        texels[i] = fetch_anywhere(texture, (Ints)at[i].x, (Ints)at[i].y,
                                   levels ? (Ints)levels[i] : splat_int(0));
    }
}

// The index of the texel `steps` after the first one that a bilinear look-up weighs.
static Ints gathered_index(Floats coordinate, Floats steps, int size, TextureWrap wrap) {
    const Floats texel = lanes_floor(coordinate * (float)size - 0.5f) + steps;
    const Floats centre = wrap_coordinate((texel + 0.5f) / (float)size, wrap);
    return ints_min(round_to_ints(lanes_floor(centre * (float)size)), splat_int(size - 1));
}

Texels gather_texels(const Texture *texture, Floats2 at, Floats2 offset, int channel) {
    const TextureLevel *first = texture->levels;
    Texels gathered;
    for (int i = 0; i < 4; i++) {
        const Ints x =
            gathered_index(at.x, offset.x + (float)GATHER_COLUMN(i), first->width, texture->wrap);
        const Ints y =
            gathered_index(at.y, offset.y + (float)GATHER_ROW(i), first->height, texture->wrap);
        gathered.channel[i] = load_texels(texture, 0, x, y).channel[channel];
    }
    return gathered;
}
