#include "core/texture/texel_fetch.h"

#include "core/simd/lanes.h"

// Lanes outside `here`, or beyond the edges, keep what they have.
LANES_INLINE void fetch_from_level(const Texture *texture, int level, Mask here, Ints x, Ints y,
                                   Texels *texels) {
    const TextureLevel *own = &texture->levels[level];
    const Mask inside = here & uints_less((Uints)x, (Uints)splat_int(own->width)) &
                        uints_less((Uints)y, (Uints)splat_int(own->height));
    const Ints zero = {0};
    if (__builtin_expect(all(inside), 1))
        *texels = load_texels(texture, level, x, y);
    else
        put_texels(texels, inside,
                   load_texels(texture, level, select_ints(inside, x, zero),
                               select_ints(inside, y, zero)));
}

void fetch_texels(const Texture *texture, const Floats2 *at, const Floats *levels, VectorSet set,
                  Texels *texels) {
    FOR_EACH_VECTOR (i, set) {
        const Ints x = (Ints)at[i].x, y = (Ints)at[i].y;
        UNROLLED for (int c = 0; c < 4; c++) {
            texels[i].channel[c] = splat(0);
        }
        if (!levels)
            fetch_from_level(texture, 0, ALL_LANES, x, y, &texels[i]);
        for (int level = 0; levels && level < texture->level_count; level++) {
            const Mask here = ints_equal((Ints)levels[i], splat_int(level));
            if (any(here))
                fetch_from_level(texture, level, here, x, y, &texels[i]);
        }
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
