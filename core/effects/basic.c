// lambert, unlit and holdout: the plain surfaces that the other effects are seen among.
#include "core/effects/map_sampler.h"
#include "core/effects/surface_material.h"
#include "core/simd/lanes.h"

static const Param unlit_params[] = {SURFACE_ROWS(PARAM_ADDED)};

static const Param lambert_params[] = {
    SURFACE_ROWS(0),
    LIT_SURFACE_ROWS,
};

typedef struct {
    MapSampler texture, emission_texture;
    float color[4], ambient[4], emission[4], cutoff;
    bool tinted, emits, lit;
} Surface;

static bool emits(const SurfaceMaterial *s) {
    return s->emission.r != 0 || s->emission.g != 0 || s->emission.b != 0;
}

static const void *prepare(const void *settings, const PipelineContext *context) {
    const SurfaceMaterial *s = settings;
    Surface *surface = NEW_UNIFORMS(Surface, context);
    if (!surface)
        return NULL;
    *surface = (Surface){map_sampler_for(&s->texture),
                         map_sampler_for(&s->emission_texture),
                         .cutoff = (float)s->cutoff,
                         .tinted = context->target.has_vertex_colors,
                         .emits = emits(s),
                         .lit = s->lit};
    set_color(surface->color, s->color, 1);
    set_color(surface->ambient, context->ambient, 1);
    set_color(surface->emission, s->emission, 1);
    return surface;
}

// ---- The material

static void shade_albedo(const Surface *uniforms, Fragments *fragments, int count) {
    const Surface surface = *uniforms;
    Texels texels[MAX_VECTORS];
    const int step = !surface.texture.sampler.texture->solid; // one look-up serves a plain colour
    sample_map(&surface.texture, fragments, step ? count : 1, RGBA, texels);
    for (int i = 0; i < count; i++) {
        UNROLLED for (int c = 0; c < 4; c++) {
            const Floats color = surface.color[c] * texels[i * step].channel[c];
            fragments[i].color[c] = surface.tinted ? color * fragments[i].vertex_color[c] : color;
        }
    }
    for (int i = 0; surface.cutoff > 0 && i < count; i++)
        fragments[i].kept = at_most(splat(surface.cutoff), fragments[i].color[3]);
}

// Adds the emission to three fields of each fragment, from `field` on.
static void add_emission(const Surface *surface, Fragments *fragments, int count, int field) {
    if (!surface->emits)
        return;
    Texels texels[MAX_VECTORS];
    sample_map(&surface->emission_texture, fragments, count, RGB, texels);
    for (int i = 0; i < count; i++) {
        UNROLLED for (int c = 0; c < 3; c++) {
            fragments[i].fields[field + c] += surface->emission[c] * texels[i].channel[c];
        }
    }
}

static void shade_material(const void *uniforms, Fragments *fragments, int count) {
    const Surface *surface = uniforms;
    shade_albedo(surface, fragments, count);
    for (Fragments *f = fragments; f < fragments + count; f++) {
        UNROLLED for (int c = 0; c < 3; c++) {
            f->varyings[MATERIAL_EMISSION + c] = surface->lit ? splat(0) : f->color[c];
            f->color[c] = surface->lit ? f->color[c] : splat(0);
        }
        f->varyings[MATERIAL_METALLIC] = splat(0);
        f->varyings[MATERIAL_ROUGHNESS] = splat(1);
    }
    add_emission(surface, fragments, count, FIELD_VARYINGS + MATERIAL_EMISSION);
}

static void describe_material(const void *settings, const PipelineTarget *target,
                              Pipeline *pipeline) {
    const SurfaceMaterial *s = settings;
    pipeline->prepare = prepare;
    pipeline->fragment = shade_material;
    pipeline->inputs = map_inputs(&s->texture) | (emits(s) ? map_inputs(&s->emission_texture) : 0) |
                       (target->has_vertex_colors ? INPUT_VERTEX_COLOR : 0);
    pipeline->uses |= s->cutoff > 0 ? USES_DISCARD : 0;
    pipeline->flips_back_normals = s->two_sided && s->lit;
}

const EffectType LANES_NAME(surface_material) = {
    .params = PARAM_TABLE(SurfaceMaterial, lambert_params),
    .describe = describe_material,
};

// ---- The effects

static void shade_unlit(const void *uniforms, Fragments *fragments, int count) {
    shade_albedo(uniforms, fragments, count);
    add_emission(uniforms, fragments, count, FIELD_COLOR);
}

static void shade_lambert(const void *uniforms, Fragments *fragments, int count) {
    const Surface *surface = uniforms;
    const float ambient[3] = {surface->ambient[0], surface->ambient[1], surface->ambient[2]};
    shade_albedo(surface, fragments, count);
    for (Fragments *f = fragments; f < fragments + count; f++) {
        UNROLLED for (int c = 0; c < 3; c++) {
            f->color[c] = matt_light(f->color[c], ambient[c], f->diffuse[c], splat(0));
        }
    }
    add_emission(surface, fragments, count, FIELD_COLOR);
}

static void describe_unlit(const void *settings, const PipelineTarget *target, Pipeline *pipeline) {
    describe_material(settings, target, pipeline);
    pipeline->fragment = shade_unlit;
}

static void describe_lambert(const void *settings, const PipelineTarget *target,
                             Pipeline *pipeline) {
    describe_unlit(settings, target, pipeline);
    if (((const SurfaceMaterial *)settings)->lit) {
        pipeline->fragment = shade_lambert;
        pipeline->inputs |= INPUT_DIFFUSE;
    }
}

static void describe_holdout(const void *settings, const PipelineTarget *target,
                             Pipeline *pipeline) {
    (void)settings, (void)target;
    pipeline->state = render_state_for(BLEND_OPAQUE);
}

EFFECT(lambert) = {
    .name = "lambert",
    .summary = "a matt, lit surface",
    .params = PARAM_TABLE(SurfaceMaterial, lambert_params),
    .describe = describe_lambert,
};

EFFECT(unlit) = {
    .name = "unlit",
    .summary = "a colour or texture that ignores the lights",
    .params = PARAM_TABLE(SurfaceMaterial, unlit_params),
    .describe = describe_unlit,
};

EFFECT(holdout) = {
    .name = "holdout",
    .summary = "hides what lies behind it and shows the background",
    .describe = describe_holdout,
};
