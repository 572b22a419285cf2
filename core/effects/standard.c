// standard: glTF's metallic-roughness material, with a rim light.
#include "core/lighting/standard.h"
#include "core/effects/map_sampler.h"
#include "core/effects/surface_material.h"
#include "core/simd/block.h"
#include "core/simd/lanes.h"

#define MAP(field, value)                                                                          \
    PARAM(StandardMaterial, field, PARAM_TEXTURE, "\"white\""), .flags = PARAM_MODEL | PARAM_DATA, \
                                                                .from_model = (value)

static const Param params[] = {
    SURFACE_ROWS(0),
    LIT_SURFACE_ROWS,
    {PARAM(StandardMaterial, metallic, PARAM_NUMBER, "0"), .max = 1, .flags = PARAM_MODEL,
     .from_model = FROM_METALLIC, .help = "0 for paint, stone or cloth, and 1 for bare metal",
     .unity = "_Metallic"},
    {PARAM(StandardMaterial, roughness, PARAM_NUMBER, "0.5"), .max = 1, .flags = PARAM_MODEL,
     .from_model = FROM_ROUGHNESS, .help = "0 is polished, and 1 matt", .unity = "1 - _Glossiness"},
    {MAP(metallic_roughness_texture, FROM_METALLIC),
     .help = "blue multiplies metallic, and green roughness"},
    {MAP(normal_texture, FROM_NORMAL), .unity = "_BumpMap",
     .help = "a normal map, with red along u and green along v; \"white\" for none"},
    {PARAM(StandardMaterial, normal_scale, PARAM_NUMBER, "1"), .flags = PARAM_MODEL,
     .from_model = FROM_NORMAL, .help = "multiplies its slopes", .unity = "_BumpScale"},
    {MAP(occlusion_texture, FROM_OCCLUSION),
     .help = "red multiplies the ambient light and the reflections", .unity = "_OcclusionMap"},
    {PARAM(StandardMaterial, occlusion_strength, PARAM_NUMBER, "1"), .max = 1, .flags = PARAM_MODEL,
     .from_model = FROM_OCCLUSION, .help = "how far it does", .unity = "_OcclusionStrength"},
    {PARAM(StandardMaterial, rim, PARAM_COLOR, "[0, 0, 0]"),
     .help = "light added where the surface is seen edge on"},
    {PARAM(StandardMaterial, rim_power, PARAM_NUMBER, "3"), .flags = PARAM_POSITIVE,
     .help = "higher makes the rim narrower"},
};

typedef struct {
    FragmentFunction *base; // surface_material's
    const void *base_uniforms;
    MapSampler metallic_roughness, normal, occlusion;
    float metallic, roughness, normal_scale, occlusion_strength;
    bool has_normal_map, has_tangents, two_sided;
    const Lighting *lighting;
    float rim[4], rim_power;
    bool lit, has_rim;
} Standard;

static bool has_normal_map(const StandardMaterial *s) {
    const Texture *texture = s->normal_texture.texture;
    const int16_t *first = texture->levels->texels->channel;
    return !texture->solid || first[0] != INT16_MAX || first[1] != INT16_MAX;
}

static const void *prepare(const void *settings, const PipelineContext *context) {
    const StandardMaterial *s = settings;
    Pipeline base = {0};
    LANES_NAME(surface_material).describe(settings, &context->target, &base);
    Standard *standard = NEW_UNIFORMS(Standard, context);
    if (!standard)
        return NULL;
    *standard = (Standard){.base = base.fragment,
                           .base_uniforms = base.prepare(settings, context),
                           .metallic_roughness = map_sampler_for(&s->metallic_roughness_texture),
                           .normal = map_sampler_for(&s->normal_texture),
                           .occlusion = map_sampler_for(&s->occlusion_texture),
                           .metallic = s->metallic,
                           .roughness = s->roughness,
                           .normal_scale = s->normal_scale,
                           .occlusion_strength = s->occlusion_strength,
                           .has_normal_map = has_normal_map(s),
                           .has_tangents = context->target.has_tangents,
                           .two_sided = base.flips_back_normals,
                           .lighting = context->lighting,
                           .rim_power = s->rim_power,
                           .lit = s->base.lit,
                           .has_rim = s->rim.r != 0 || s->rim.g != 0 || s->rim.b != 0};
    set_color(standard->rim, s->rim, 1);
    return standard->base_uniforms ? standard : NULL;
}

// ---- Normal maps

// The directions of growing u and v, of any length.
typedef struct {
    Floats3 along_u, along_v;
} TangentFrame;

LANES_INLINE Floats2 quad_gradient(Floats values) {
    const Floats steps = quad_steps(values);
    return (Floats2){(Floats)REORDERED(steps, QUAD_RIGHT), (Floats)REORDERED(steps, QUAD_BELOW)};
}

// For a mesh without tangents.
LANES_INLINE TangentFrame frame_from_derivatives(Floats3 position, Floats2 uv) {
    const Floats2 u = quad_gradient(uv.x), v = quad_gradient(uv.y);
    const Floats2 x = quad_gradient(position.x), y = quad_gradient(position.y),
                  z = quad_gradient(position.z);
    const Floats inverse = 1 / (u.x * v.y - u.y * v.x);
    const Floats3 right = {x.x, y.x, z.x}, down = {x.y, y.y, z.y};
    return (TangentFrame){sub3(scale3(right, v.y * inverse), scale3(down, v.x * inverse)),
                          sub3(scale3(down, u.x * inverse), scale3(right, u.y * inverse))};
}

LANES_INLINE TangentFrame tangent_frame(const Standard *standard, const Fragments *f) {
    const Floats side = standard->two_sided ? f->facing : splat(1);
    if (standard->has_tangents) {
        const Floats3 tangent = {f->tangent[0], f->tangent[1], f->tangent[2]};
        return (TangentFrame){scale3(tangent, side),
                              scale3(cross3(f->normal, tangent), f->tangent[3])};
    }
    const TangentFrame frame =
        frame_from_derivatives(f->position, standard->normal.reads_uv2 ? f->uv2 : f->uv);
    return (TangentFrame){scale3(frame.along_u, side), scale3(frame.along_v, side)};
}

// Where the coordinates stand still, there is no frame, and the normal stays as it is.
static void apply_normal_map(const Standard *standard, Fragments *fragments, int count) {
    Texels texels[MAX_VECTORS];
    sample_map(&standard->normal, fragments, count, RGB, texels);
    for (int i = 0; i < count; i++) {
        Fragments *f = &fragments[i];
        const TangentFrame frame = tangent_frame(standard, f);
        const Floats3 n = normalize3(f->normal);
        const Floats3 tangent = normalize3(sub3(frame.along_u, scale3(n, dot3(n, frame.along_u))));
        const Floats3 bitangent = cross3(n, tangent);
        const Floats *texel = texels[i].channel;
        const Floats x = (2 * texel[0] - 1) * standard->normal_scale,
                     y = (2 * texel[1] - 1) * standard->normal_scale;
        const Floats3 bent =
            add3(add3(scale3(tangent, x),
                      scale3(bitangent,
                             lanes_select(less(dot3(bitangent, frame.along_v), splat(0)), -y, y))),
                 scale3(n, 2 * texel[2] - 1));
        const Mask is_sound = less(splat(0), dot3(bent, bent));
        f->normal =
            (Floats3){lanes_select(is_sound, bent.x, n.x), lanes_select(is_sound, bent.y, n.y),
                      lanes_select(is_sound, bent.z, n.z)};
    }
}

// ---- The two halves

static void shade_material(const void *uniforms, Fragments *fragments, int count) {
    const Standard *standard = uniforms;
    standard->base(standard->base_uniforms, fragments, count);
    Texels factors[MAX_VECTORS], occlusion[MAX_VECTORS];
    sample_map(&standard->metallic_roughness, fragments, count, RGB, factors);
    sample_map(&standard->occlusion, fragments, count, RED, occlusion);
    for (int i = 0; i < count; i++) {
        Floats *values = fragments[i].varyings;
        values[MATERIAL_METALLIC] = standard->metallic * factors[i].channel[2];
        values[MATERIAL_ROUGHNESS] = standard->roughness * factors[i].channel[1];
        values[MATERIAL_OCCLUSION] =
            1 + standard->occlusion_strength * (occlusion[i].channel[0] - 1);
    }
    if (standard->has_normal_map)
        apply_normal_map(standard, fragments, count);
}

void LANES_NAME(light_standard_material)(const void *uniforms, Fragments *fragments, int count) {
    const Standard *standard = uniforms;
    Microsurface surfaces[MAX_VECTORS];
    surfaces[0] = (Microsurface){0}; // the compiler cannot tell that `count` is never 0
    for (int i = 0; i < count; i++) {
        const Floats *values = fragments[i].varyings;
        surfaces[i] = (Microsurface){values[MATERIAL_METALLIC], values[MATERIAL_ROUGHNESS],
                                     values[MATERIAL_OCCLUSION]};
    }
    if (standard->lit)
        LANES_NAME(light_standard)(standard->lighting, fragments, surfaces, count);
    for (Fragments *f = fragments; f < fragments + count; f++) {
        const Floats rim =
            standard->has_rim
                ? lanes_pow(saturate(1 - lanes_abs(dot3(f->normal, f->view))), standard->rim_power)
                : splat(0);
        UNROLLED for (int c = 0; c < 3; c++) {
            f->color[c] += f->varyings[MATERIAL_EMISSION + c] + standard->rim[c] * rim;
        }
    }
}

static void shade(const void *uniforms, Fragments *fragments, int count) {
    shade_material(uniforms, fragments, count);
    LANES_NAME(light_standard_material)(uniforms, fragments, count);
}

static void describe_material(const void *settings, const PipelineTarget *target,
                              Pipeline *pipeline) {
    const StandardMaterial *s = settings;
    LANES_NAME(surface_material).describe(settings, target, pipeline);
    pipeline->prepare = prepare;
    pipeline->fragment = shade_material;
    pipeline->inputs |= STANDARD_INPUTS | map_inputs(&s->metallic_roughness_texture) |
                        map_inputs(&s->occlusion_texture);
    pipeline->uses |= USES_ENVIRONMENT;
    if (!has_normal_map(s))
        return;
    const bool reads_uv2 = s->normal_texture.mapping && s->normal_texture.mapping->uv_set;
    pipeline->inputs |= (reads_uv2 ? INPUT_UV2 : INPUT_UV) |
                        (target->has_tangents ? INPUT_TANGENT : INPUT_POSITION);
    pipeline->uses |= target->has_tangents ? 0 : USES_DERIVATIVES;
}

static void describe(const void *settings, const PipelineTarget *target, Pipeline *pipeline) {
    describe_material(settings, target, pipeline);
    pipeline->fragment = shade;
}

const EffectType LANES_NAME(standard_material) = {
    .params = PARAM_TABLE(StandardMaterial, params),
    .describe = describe_material,
};

EFFECT(standard) = {
    .name = "standard",
    .summary = "a physically based surface, with highlights and reflections",
    .params = PARAM_TABLE(StandardMaterial, params),
    .describe = describe,
};
