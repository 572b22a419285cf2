#include "core/compiler/runtime/look_up.h"

#include "core/compiler/runtime/bindings.h"
#include "core/simd/block.h"
#include "core/simd/lanes.h"
#include "core/texture/cube_sampler.h"
#include "core/texture/texel_fetch.h"

_Static_assert(sizeof(Texels) == sizeof((Lookup *)0)->results[0], "results are Texels");

// The least of the sampler's choices that has all the wanted channels.
static Channels covering(unsigned wanted) {
    return wanted == RED || wanted == ALPHA ? wanted
           : wanted <= RED_GREEN            ? RED_GREEN
           : wanted <= RGB                  ? RGB
                                            : RGBA;
}

static void apply_tiling(const TextureBinding *binding, uint32_t kind, VectorSet vectors,
                         Lookup *lookup) {
    const float u = binding->tiling[0], v = binding->tiling[1];
    if (u == 1 && v == 1 && binding->offset[0] == 0 && binding->offset[1] == 0)
        return;
    FOR_EACH_VECTOR (k, vectors) {
        lookup->at[k].x = lookup->at[k].x * u + binding->offset[0];
        lookup->at[k].y = lookup->at[k].y * v + binding->offset[1];
        if (kind & LOOKUP_GRADIENTS) {
            lookup->step_x[k].x *= u, lookup->step_y[k].x *= u;
            lookup->step_x[k].y *= v, lookup->step_y[k].y *= v;
        }
    }
}

// ---- The level of detail

// Of a step of the coordinates, in texels of the first level.
static Floats squared_length(const Texture *texture, uint32_t kind, Floats3 at, Floats3 step) {
    const Floats2 flat = kind & LOOKUP_CUBE ? cube_step(at, step) : (Floats2){step.x, step.y};
    const Floats x = flat.x * (float)texture->levels->width;
    const Floats y = flat.y * (float)texture->levels->height;
    return x * x + y * y;
}

static Floats3 coordinates(uint32_t kind, const Lookup *lookup, int k) {
    return (Floats3){lookup->at[k].x, lookup->at[k].y,
                     kind & LOOKUP_CUBE ? lookup->z[k] : splat(0)};
}

static Floats choose_level(const Texture *texture, uint32_t kind, const Lookup *lookup, int k) {
    const Floats3 at = coordinates(kind, lookup, k);
    Floats level = kind & LOOKUP_LEVEL ? lookup->level[k] : splat(0);
    if (kind & LOOKUP_QUAD) {
        const Floats3 steps = {quad_steps(at.x), quad_steps(at.y), quad_steps(at.z)};
        level += 0.5f * lanes_log2(quad_longer_step(squared_length(texture, kind, at, steps)));
    } else if (kind & LOOKUP_GRADIENTS) {
        level += 0.5f * lanes_log2(lanes_max(squared_length(texture, kind, at, lookup->step_x[k]),
                                             squared_length(texture, kind, at, lookup->step_y[k])));
    }
    return level;
}

// ---- The rarer kinds of look-up, whose stack frames the usual one is spared

static __attribute__((noinline)) void look_up_cube(const TextureBinding *binding, uint32_t kind,
                                                   VectorSet vectors, Lookup *lookup) {
    Texels *texels = (Texels *)lookup->results;
    FOR_EACH_VECTOR (k, vectors) {
        const Floats3 direction = coordinates(kind, lookup, k);
        texels[k] = kind & LOOKUP_GATHER
                        ? gather_cube(binding->faces, direction, kind >> LOOKUP_CHANNEL_SHIFT)
                        : sample_cube(binding->faces, direction,
                                      choose_level(binding->faces[0], kind, lookup, k));
    }
}

static __attribute__((noinline)) void look_up_flat(const Texture *texture, uint32_t kind,
                                                   Channels channels, VectorSet vectors,
                                                   Lookup *lookup) {
    Texels *texels = (Texels *)lookup->results;
    const Floats2 *offsets = kind & LOOKUP_OFFSET ? lookup->offset : NULL;
    if (kind & LOOKUP_GATHER) {
        FOR_EACH_VECTOR (k, vectors)
            texels[k] = gather_texels(texture, lookup->at[k], offsets ? offsets[k] : (Floats2){0},
                                      kind >> LOOKUP_CHANNEL_SHIFT);
    } else {
        const bool chooses =
            texture->level_count > 1 && kind & (LOOKUP_QUAD | LOOKUP_GRADIENTS | LOOKUP_LEVEL);
        FOR_EACH_VECTOR (k, chooses ? vectors : 0)
            lookup->level[k] = choose_level(texture, kind, lookup, k);
        sample_at_levels(texture, lookup->at, chooses ? lookup->level : NULL, offsets, vectors,
                         channels, texels);
    }
}

void look_up_texture(const void *textures, uint32_t kind, unsigned channels, uint32_t vectors,
                     Lookup *lookup) {
    const TextureBinding *binding = (const TextureBinding *)textures + (kind & LOOKUP_TEXTURE);
    const Texture *texture = binding->faces[0];
    if (!texture || (kind & LOOKUP_CUBE && !binding->faces[5])) {
        memset(lookup->results, 0, sizeof lookup->results);
    } else if (kind & LOOKUP_CUBE) {
        look_up_cube(binding, kind, vectors, lookup);
    } else if (kind & LOOKUP_FETCH) {
        fetch_texels(texture, lookup->at, kind & LOOKUP_LEVEL ? lookup->level : NULL, vectors,
                     covering(channels), (Texels *)lookup->results);
    } else {
        apply_tiling(binding, kind, vectors, lookup);
        if ((kind & ~LOOKUP_TEXTURE) == LOOKUP_QUAD)
            sample_at(texture, lookup->at, vectors, covering(channels), (Texels *)lookup->results);
        else
            look_up_flat(texture, kind, covering(channels), vectors, lookup);
    }
}
