// lambert, unlit and holdout: the plain surfaces that the other effects are seen among.
#include "core/effects/surface_material.h"
#include "core/effects/uv_sampler.h"
#include "core/simd/lanes.h"

// unlit has all but the last.
static const Param params[] = {
    {PARAM(SurfaceMaterial, color, PARAM_COLOR, "[1, 1, 1]"), .flags = PARAM_MODEL,
     .help = "multiplies the texture", .unity = "_Color"},
    {PARAM(SurfaceMaterial, texture, PARAM_TEXTURE, "\"white\""), .flags = PARAM_MODEL,
     .help = "the surface's colours", .unity = "_MainTex"},
    {PARAM(SurfaceMaterial, emission, PARAM_COLOR, "[0, 0, 0]"),
     .help = "light that the surface gives", .unity = "_EmissionColor"},
};

typedef struct {
    Sampler texture;
    float color[4], ambient[4], emission[4];
    bool tinted;
} Surface;

static const void *prepare(const void *settings, const PipelineContext *context) {
    const SurfaceMaterial *s = settings;
    Surface *surface = NEW_UNIFORMS(Surface, context);
    if (!surface)
        return NULL;
    surface->tinted = context->target.has_vertex_colors;
    surface->texture = sampler_for(&s->texture);
    set_color(surface->color, s->color, 1);
    set_color(surface->ambient, context->ambient, 1);
    set_color(surface->emission, s->emission, 1);
    return surface;
}

static void shade_unlit(const void *uniforms, Fragments *fragments, int count) {
    const Surface surface = *(const Surface *)uniforms;
    Texels texels[MAX_VECTORS];
    sample_uv(&surface.texture, fragments, all_vectors(count), RGBA, texels);
    for (int i = 0; i < count; i++) {
        UNROLLED for (int c = 0; c < 4; c++) {
            const Floats color = surface.color[c] * texels[i].channel[c];
            fragments[i].color[c] = surface.tinted ? color * fragments[i].vertex_color[c] : color;
        }
    }
}

static void shade_lambert(const void *uniforms, Fragments *fragments, int count) {
    const Surface surface = *(const Surface *)uniforms;
    shade_unlit(uniforms, fragments, count);
    for (Fragments *f = fragments; f < fragments + count; f++) {
        UNROLLED for (int c = 0; c < 3; c++) {
            f->color[c] = matt_light(f->color[c], surface.ambient[c], f->diffuse[c],
                                     splat(surface.emission[c]));
        }
    }
}

static void shade_material(const void *uniforms, Fragments *fragments, int count) {
    const Surface surface = *(const Surface *)uniforms;
    shade_unlit(uniforms, fragments, count);
    for (Fragments *f = fragments; f < fragments + count; f++) {
        UNROLLED for (int c = 0; c < 3; c++) {
            f->varyings[MATERIAL_EMISSION + c] = splat(surface.emission[c]);
        }
        f->varyings[MATERIAL_METALLIC] = splat(0);
        f->varyings[MATERIAL_ROUGHNESS] = splat(1);
    }
}

static void describe_unlit(const void *settings, const PipelineTarget *target, Pipeline *pipeline) {
    const TextureUse *texture = &((const SurfaceMaterial *)settings)->texture;
    pipeline->prepare = prepare;
    pipeline->fragment = shade_unlit;
    pipeline->inputs = (texture->texture->solid ? 0 : INPUT_UV) |
                       (target->has_vertex_colors ? INPUT_VERTEX_COLOR : 0);
}

static void describe_lambert(const void *settings, const PipelineTarget *target,
                             Pipeline *pipeline) {
    describe_unlit(settings, target, pipeline);
    pipeline->fragment = shade_lambert;
    pipeline->inputs |= INPUT_DIFFUSE;
}

static void describe_material(const void *settings, const PipelineTarget *target,
                              Pipeline *pipeline) {
    describe_unlit(settings, target, pipeline);
    pipeline->fragment = shade_material;
}

static void describe_holdout(const void *settings, const PipelineTarget *target,
                             Pipeline *pipeline) {
    (void)settings, (void)target;
    pipeline->state = render_state_for(BLEND_OPAQUE);
}

const EffectType LANES_NAME(surface_material) = {
    .params = PARAM_TABLE(SurfaceMaterial, params),
    .describe = describe_material,
};

EFFECT(lambert) = {
    .name = "lambert",
    .summary = "a matt, lit surface",
    .params = PARAM_TABLE(SurfaceMaterial, params),
    .describe = describe_lambert,
};

EFFECT(unlit) = {
    .name = "unlit",
    .summary = "a colour or texture that ignores the lights",
    .params = {params, COUNT_OF(params) - 1, sizeof(SurfaceMaterial)},
    .describe = describe_unlit,
};

EFFECT(holdout) = {
    .name = "holdout",
    .summary = "hides what lies behind it and shows the background",
    .describe = describe_holdout,
};
