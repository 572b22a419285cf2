// lambert, unlit and holdout: the plain surfaces that the other effects are seen among.
#include "core/effects/kernel.h"
#include "core/effects/uv_sampler.h"
#include "core/simd/lanes.h"

typedef struct {
    Color color;
    TextureUse texture;
    Color emission;
} Settings;

// unlit has all but the last.
static const Param params[] = {
    {PARAM(Settings, color, PARAM_COLOR, "[1, 1, 1]"), .flags = PARAM_MODEL,
     .help = "multiplies the texture", .unity = "_Color"},
    {PARAM(Settings, texture, PARAM_TEXTURE, "\"white\""), .flags = PARAM_MODEL,
     .help = "the surface's colours", .unity = "_MainTex"},
    {PARAM(Settings, emission, PARAM_COLOR, "[0, 0, 0]"), .help = "light that the surface gives",
     .unity = "_EmissionColor"},
};

typedef struct {
    Sampler texture;
    float color[4], ambient[4], emission[4];
    bool tinted;
} Surface;

static EffectNeeds unlit_needs(const void *settings) {
    const TextureUse *texture = &((const Settings *)settings)->texture;
    return (EffectNeeds){.inputs = texture->texture->solid ? 0 : INPUT_UV};
}

static EffectNeeds lambert_needs(const void *settings) {
    EffectNeeds needs = unlit_needs(settings);
    needs.inputs |= INPUT_DIFFUSE;
    return needs;
}

static EffectNeeds holdout_needs(const void *settings) {
    (void)settings;
    return (EffectNeeds){.holdout = true};
}

static void *prepare(const void *settings, const EffectFrame *frame) {
    const Settings *s = settings;
    Surface *surface = PREPARED(Surface, frame);
    if (!surface)
        return NULL;
    surface->tinted = frame->tinted;
    surface->texture = sampler_for(&s->texture);
    set_color(surface->color, s->color, 1);
    set_color(surface->ambient, frame->ambient, 1);
    set_color(surface->emission, s->emission, 1);
    return surface;
}

static void shade_unlit(const void *prepared, Fragments *fragments, int count) {
    const Surface surface = *(const Surface *)prepared;
    Texels texels[MAX_VECTORS];
    sample_uv(&surface.texture, fragments, all_vectors(count), RGBA, texels);
    for (int i = 0; i < count; i++) {
        UNROLLED for (int c = 0; c < 4; c++) {
            const Floats color = surface.color[c] * texels[i].channel[c];
            fragments[i].color[c] = surface.tinted ? color * fragments[i].tint[c] : color;
        }
    }
}

static void shade_lambert(const void *prepared, Fragments *fragments, int count) {
    const Surface surface = *(const Surface *)prepared;
    shade_unlit(prepared, fragments, count);
    for (Fragments *f = fragments; f < fragments + count; f++) {
        UNROLLED for (int c = 0; c < 3; c++) {
            const Floats lit = f->color[c] * (surface.ambient[c] + f->diffuse[c]);
            f->color[c] = lit + surface.emission[c];
        }
    }
}

EFFECT(lambert) = {
    .name = "lambert",
    .summary = "a matt, lit surface",
    .params = PARAM_TABLE(Settings, params),
    .kernel = &(const EffectKernel){.needs = lambert_needs,
                                    .prepare = prepare,
                                    .shade = shade_lambert},
};

EFFECT(unlit) = {
    .name = "unlit",
    .summary = "a colour or texture that ignores the lights",
    .params = {params, COUNT_OF(params) - 1, sizeof(Settings)},
    .kernel = &(const EffectKernel){.needs = unlit_needs, .prepare = prepare, .shade = shade_unlit},
};

EFFECT(holdout) = {
    .name = "holdout",
    .summary = "hides what lies behind it and shows the background",
    .kernel = &(const EffectKernel){.needs = holdout_needs},
};
