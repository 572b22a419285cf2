// Sampling a material's map. Unlike other texture parameters, one that comes from a model may have
// its own uv set and transform, and one whose alpha is drawn may be stored premultiplied.
#pragma once

#include "core/effects/uv_sampler.h"
#include "core/texture/float_sampler.h"

typedef struct {
    Sampler sampler;
    bool mapped; // the rest is in force
    bool reads_uv2;
    float rows[2][3];
    TextureWrap wrap[2];
} MapSampler;

// The FragmentInput that sampling the map needs, or 0.
LANES_INLINE unsigned map_inputs(const TextureUse *use) {
    return use->texture->solid ? 0 : use->mapping && use->mapping->uv_set ? INPUT_UV2 : INPUT_UV;
}

LANES_INLINE MapSampler map_sampler_for(const TextureUse *use) {
    const UvMapping *mapping = use->mapping;
    if (!mapping)
        return (MapSampler){.sampler = sampler_for(use)};
    const Affine *m = &mapping->transform;
    return (MapSampler){sampler_for(use),
                        true,
                        mapping->uv_set == 1,
                        {{m->x.x, m->y.x, m->origin.x}, {m->x.y, m->y.y, m->origin.y}},
                        {mapping->wrap[0], mapping->wrap[1]}};
}

// For an axis that wraps otherwise than its texture: stays half a texel inside the edges, where the
// texture's own wrap plays no part.
LANES_INLINE Floats wrap_inside(Floats x, TextureWrap wrap, const Texture *texture, int size) {
    if (wrap == texture->wrap)
        return x;
    const float margin = 0.5f / (float)size;
    return lanes_clamp(wrap_coordinate(x, wrap), margin, 1 - margin);
}

LANES_INLINE Floats2 map_place(const MapSampler *map, const Fragments *f) {
    const Texture *texture = map->sampler.texture;
    const Floats2 uv = map->reads_uv2 ? f->uv2 : f->uv;
    const Floats2 at =
        sampler_place(&map->sampler,
                      (Floats2){uv.x * map->rows[0][0] + uv.y * map->rows[0][1] + map->rows[0][2],
                                uv.x * map->rows[1][0] + uv.y * map->rows[1][1] + map->rows[1][2]});
    return (Floats2){wrap_inside(at.x, map->wrap[0], texture, texture->levels->width),
                     wrap_inside(at.y, map->wrap[1], texture, texture->levels->height)};
}

// Gives straight colour. A premultiplied texture must be read with RGBA.
LANES_INLINE void sample_map(const MapSampler *map, const Fragments *fragments, int count,
                             Channels channels, Texels *texels) {
    const Texture *texture = map->sampler.texture;
    if (map->mapped && !texture->solid) {
        Floats2 at[MAX_VECTORS];
        at[0] = (Floats2){0};
        for (int i = 0; i < count; i++)
            at[i] = map_place(map, &fragments[i]);
        sample_at(texture, at, all_vectors(count), channels, texels);
    } else {
        sample_uv(&map->sampler, fragments, all_vectors(count), channels, texels);
    }
    for (int i = 0; texture->premultiplied && i < count; i++) {
        const Floats scale = 1 / lanes_max(texels[i].channel[3], splat(1e-9f));
        UNROLLED for (int c = 0; c < 3; c++) {
            texels[i].channel[c] *= scale;
        }
    }
}
