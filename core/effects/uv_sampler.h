// A texture parameter as an effect samples it: tiled, shifted and scrolled.
#pragma once

#include "core/effects/built_in.h"
#include "core/texture/sampler.h"

typedef struct {
    const Texture *texture;
    float tiling[2], offset[2];
} Sampler;

// ---- Once a pass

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

// At the fragments' uv * tiling + offset.
LANES_INLINE void sample_uv(const Sampler *sampler, const Fragments *fragments, VectorSet set,
                            Channels channels, Texels *texels) {
    const Sampler copy = *sampler;
    Floats2 at[MAX_VECTORS];
    at[0] = (Floats2){0}; // the compiler cannot tell that it is read only where it was written
    FOR_EACH_VECTOR (i, copy.texture->solid ? 0 : set) {
        at[i] = sampler_place(&copy, fragments[i].uv);
    }
    sample_at(copy.texture, at, set, channels, texels);
}
