#include "core/texture/texel_fetch.h"

#include "core/simd/lanes.h"

void fetch_texels(const Texture *texture, Ints x, Ints y, Ints level, Texels *texels) {
    const Ints zero = {0};
    Texels fetched = {0};
    for (Mask left = uints_less((Uints)level, (Uints)splat_int(texture->level_count)); any(left);) {
        const int number = level[first_lane(left)];
        const TextureLevel *own = &texture->levels[number];
        const Mask here = ints_equal(level, splat_int(number));
        const Mask inside = here & uints_less((Uints)x, (Uints)splat_int(own->width)) &
                            uints_less((Uints)y, (Uints)splat_int(own->height));
        put_texels(&fetched, inside,
                   load_texels(texture, number, select_ints(inside, x, zero),
                               select_ints(inside, y, zero)));
        left &= ~here;
    }
    *texels = fetched;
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
