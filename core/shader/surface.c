// A surface shader's pipeline: the model's own material, the program, and then the light.
#include "core/effects/surface_material.h"
#include "core/lighting/lighting.h"
#include "core/pipeline/fragments.h"
#include "core/pipeline/uniforms.h"
#include "core/shader/pipelines.h"
#include "core/shader/shader.h"
#include "core/simd/lanes.h"

#define MATERIAL_KEY(material, effect)                                                             \
    {                                                                                              \
        .name = "material", .kind = PARAM_SECTION, .flags = PARAM_MERGED, .default_json = "{}",    \
        .section = &LANES_NAME(material).params,                                                   \
        .help = "what the outputs start as, with the parameters of " effect                        \
                "; left out on a model, it is the model's own"                                     \
    }

static const Param matt_keys[] = {MATERIAL_KEY(surface_material, "lambert")};
static const Param standard_keys[] = {MATERIAL_KEY(standard_material, "standard")};

static const EffectType *material_of(const Shader *shader) {
    return shader->is_standard ? &LANES_NAME(standard_material) : &LANES_NAME(surface_material);
}

// ---- Where the prelude's variables lie

#define MATERIAL_VALUE(index) offsetof(Fragments, varyings[index])

static const Port vertex_ports[] = {
    {"sfx_position", offsetof(Vertices, position), 3},
    {"sfx_normal", offsetof(Vertices, normal), 3},
    {"sfx_uv", offsetof(Vertices, uv), 2},
    {"sfx_vertex_color", offsetof(Vertices, color), 4},
    {"sfx_new_position", offsetof(Vertices, position), 3},
    {"sfx_new_normal", offsetof(Vertices, normal), 3},
    {"sfx_new_uv", offsetof(Vertices, uv), 2},
    {"sfx_new_vertex_color", offsetof(Vertices, color), 4},
};

static const Port fragment_ports[] = {
    {"sfx_position", offsetof(Fragments, position), 3},
    {"sfx_local", offsetof(Fragments, local), 3},
    {"sfx_uv", offsetof(Fragments, uv), 2},
    {"sfx_vertex_color", offsetof(Fragments, vertex_color), 4},
    {"sfx_view", offsetof(Fragments, view), 3},
    {"sfx_place", offsetof(Fragments, screen), 2},
    {"sfx_depth", offsetof(Fragments, eye_depth), 1},
    {"sfx_facing", offsetof(Fragments, facing), 1},
    {"sfx_normal", offsetof(Fragments, normal), 3},
    {"sfx_albedo", offsetof(Fragments, color), 3},
    {"sfx_alpha", offsetof(Fragments, color[3]), 1},
    {"sfx_emission", MATERIAL_VALUE(MATERIAL_EMISSION), 3},
    {"sfx_metallic", MATERIAL_VALUE(MATERIAL_METALLIC), 1},
    {"sfx_roughness", MATERIAL_VALUE(MATERIAL_ROUGHNESS), 1},
    {"sfx_new_normal", offsetof(Fragments, normal), 3},
    {"sfx_new_albedo", offsetof(Fragments, color), 3},
    {"sfx_new_alpha", offsetof(Fragments, color[3]), 1},
    {"sfx_new_emission", MATERIAL_VALUE(MATERIAL_EMISSION), 3},
    {"sfx_new_metallic", MATERIAL_VALUE(MATERIAL_METALLIC), 1},
    {"sfx_new_roughness", MATERIAL_VALUE(MATERIAL_ROUGHNESS), 1},
};

static const struct {
    const char *name;
    FragmentInput input;
} interpolated[] = {
    {"sfx_position", INPUT_POSITION},
    {"sfx_local", INPUT_LOCAL},
    {"sfx_uv", INPUT_UV},
    {"sfx_vertex_color", INPUT_VERTEX_COLOR},
    {"sfx_view", INPUT_VIEW},
    {"sfx_place", INPUT_SCREEN},
    {"sfx_depth", INPUT_EYE_DEPTH},
    {"sfx_facing", INPUT_FACING},
};

// ---- A material that is the same all over

// It is worked out once, and fragments get only the fields that the program reads.
typedef struct {
    int count;
    int fields[9];
    float values[9];
} PlainMaterial;

static PlainMaterial evaluate_plain(const Shader *shader, FragmentFunction *material,
                                    const void *uniforms) {
    static const struct {
        const char *input, *idle_output; // matt light does not read that output
        int field, count;
    } parts[] = {
        {"sfx_albedo", NULL, FIELD_COLOR, 3},
        {"sfx_alpha", NULL, FIELD_COLOR + 3, 1},
        {"sfx_emission", NULL, FIELD_VARYINGS + MATERIAL_EMISSION, 3},
        {"sfx_metallic", "sfx_new_metallic", FIELD_VARYINGS + MATERIAL_METALLIC, 1},
        {"sfx_roughness", "sfx_new_roughness", FIELD_VARYINGS + MATERIAL_ROUGHNESS, 1},
    };
    Fragments sample = {0};
    material(uniforms, &sample, 1);
    PlainMaterial plain = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!stage_reads_beside(&shader->fragment, parts[i].input, parts[i].idle_output))
            continue;
        for (int field = parts[i].field; field < parts[i].field + parts[i].count; field++) {
            plain.fields[plain.count] = field;
            plain.values[plain.count++] = sample.fields[field][0];
        }
    }
    return plain;
}

static void fill_plain(const PlainMaterial *plain, Fragments *fragments, int count) {
    for (int i = 0; i < plain->count; i++) {
        const int field = plain->fields[i];
        const Floats value = splat(plain->values[i]);
        for (Fragments *f = fragments; f < fragments + count; f++)
            f->fields[field] = value;
    }
}

// ---- Drawing

typedef struct {
    PreparedStage vertex, fragment;
    FragmentFunction *material; // NULL if it is plain
    const void *material_uniforms;
    PlainMaterial plain;
    bool material_discards, reads_normal, changes_normal, is_standard, is_lit;
    const Lighting *lighting;
    float ambient[4];
} Surface;

static bool reads_normal(const Shader *shader) {
    return stage_reads_beside(&shader->fragment, "sfx_normal", "sfx_new_normal");
}

static bool changes_normal(const Shader *shader) {
    return stage_changes(&shader->fragment, "sfx_new_normal", "sfx_normal");
}

// Where a matt surface's albedo is always black, its colour is its emission.
static bool is_lit(const Shader *shader) {
    return shader->is_standard || !stage_gives_only(&shader->fragment, "sfx_new_albedo", 0);
}

static bool prepare_fragment(const Shader *shader, const void *settings,
                             const PipelineContext *context, PreparedStage *stage) {
    Port ports[COUNT_OF(fragment_ports)];
    memcpy(ports, fragment_ports, sizeof ports);
    for (size_t i = 0; !is_lit(shader) && i < COUNT_OF(ports); i++) {
        if (strcmp(ports[i].name, "sfx_new_albedo") == 0)
            ports[i].components = 0;
        if (strcmp(ports[i].name, "sfx_new_emission") == 0)
            ports[i].offset = offsetof(Fragments, color);
    }
    return stage_prepare(&shader->fragment, &FRAGMENT_PORTS(ports), settings, context, stage);
}

static const void *prepare(const void *settings, const PipelineContext *context) {
    const Shader *shader = context->target.effect_data;
    Pipeline material = {0};
    material_of(shader)->describe(settings, &context->target, &material);
    Surface *surface = NEW_UNIFORMS(Surface, context);
    if (!surface)
        return NULL;
    *surface = (Surface){.material = material.fragment,
                         .material_uniforms = material.prepare(settings, context),
                         .material_discards = material.uses & USES_DISCARD,
                         .reads_normal = reads_normal(shader),
                         .changes_normal = changes_normal(shader),
                         .is_standard = shader->is_standard,
                         .is_lit = is_lit(shader),
                         .lighting = context->lighting};
    if (!surface->material_uniforms)
        return NULL;
    if (!shader->is_standard && !material.inputs && !surface->material_discards) {
        surface->plain = evaluate_plain(shader, material.fragment, surface->material_uniforms);
        surface->material = NULL;
    }
    set_color(surface->ambient, context->ambient, 1);
    const StagePorts of_vertices = {vertex_ports,   COUNT_OF(vertex_ports), sizeof(Vertices),
                                    sizeof(Floats), PROGRAM_ABSENT,         PROGRAM_ABSENT};
    const bool ok = prepare_fragment(shader, settings, context, &surface->fragment) &&
                    (!shader->vertex.program || stage_prepare(&shader->vertex, &of_vertices,
                                                              settings, context, &surface->vertex));
    return ok ? surface : NULL;
}

static void move_vertices(const void *uniforms, Vertices *vertices, int count) {
    stage_run(&((const Surface *)uniforms)->vertex, vertices, count);
}

static void normalize_normals(Fragments *fragments, int count) {
    for (Fragments *f = fragments; f < fragments + count; f++) {
        const Floats scale = 1 / lanes_max(length3(f->normal), splat(1e-30f));
        f->normal = (Floats3){f->normal.x * scale, f->normal.y * scale, f->normal.z * scale};
    }
}

static void light_matt(const Surface *surface, Fragments *fragments, int count) {
    const float ambient[3] = {surface->ambient[0], surface->ambient[1], surface->ambient[2]};
    if (surface->changes_normal)
        LANES_NAME(light_diffusely)(surface->lighting, fragments, count);
    for (Fragments *f = fragments; f < fragments + count; f++) {
        UNROLLED for (int c = 0; c < 3; c++) {
            f->color[c] = matt_light(f->color[c], ambient[c], f->diffuse[c],
                                     f->varyings[MATERIAL_EMISSION + c]);
        }
    }
}

static void shade(const void *uniforms, Fragments *fragments, int count) {
    const Surface *surface = uniforms;
    if (surface->material)
        surface->material(surface->material_uniforms, fragments, count);
    else
        fill_plain(&surface->plain, fragments, count);
    for (Fragments *f = fragments; surface->material_discards && f < fragments + count; f++)
        f->covered &= f->kept;
    if (surface->reads_normal)
        normalize_normals(fragments, count);
    stage_run(&surface->fragment, fragments, count);
    if (surface->is_standard)
        LANES_NAME(light_standard_material)(surface->material_uniforms, fragments, count);
    else if (surface->is_lit)
        light_matt(surface, fragments, count);
}

static void describe(const void *settings, const PipelineTarget *target, Pipeline *pipeline) {
    const Shader *shader = target->effect_data;
    material_of(shader)->describe(settings, target, pipeline);
    pipeline->prepare = prepare;
    pipeline->fragment = shade;
    pipeline->inputs |= INPUT_COVERED;
    if (is_lit(shader))
        pipeline->inputs |= shader->is_standard || changes_normal(shader)
                                ? INPUT_NORMAL | INPUT_LIGHTING
                                : INPUT_DIFFUSE;
    if (reads_normal(shader) || changes_normal(shader))
        pipeline->inputs |= INPUT_NORMAL;
    for (size_t i = 0; i < COUNT_OF(interpolated); i++)
        if (stage_reads(&shader->fragment, interpolated[i].name))
            pipeline->inputs |= interpolated[i].input;
    stage_describe(&shader->fragment, settings, pipeline);
    if (!shader->vertex.program)
        return;
    pipeline->vertex = move_vertices;
    pipeline->placement = stage_changes(&shader->vertex, "sfx_new_position", "sfx_position")
                              ? VERTICES_MOVED
                              : VERTICES_IN_PLACE;
    stage_describe(&shader->vertex, settings, pipeline);
}

const ShaderKind LANES_NAME(surface_shader_kind) = {
    .summary = "a surface shader",
    .keys = &(const ParamTable)PARAM_TABLE(SurfaceMaterial, matt_keys),
    .describe = describe,
};

const ShaderKind LANES_NAME(standard_shader_kind) = {
    .summary = "a surface shader",
    .keys = &(const ParamTable)PARAM_TABLE(StandardMaterial, standard_keys),
    .describe = describe,
};
