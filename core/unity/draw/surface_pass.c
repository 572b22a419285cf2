// A surface shader. Unity draws the mesh again for each light; here its fragment stage runs again.
#include "core/lighting/standard.h"
#include "core/pipeline/uniforms.h"
#include "core/simd/lanes.h"
#include "core/unity/draw/inputs.h"
#include "core/unity/draw/pipelines.h"

typedef struct {
    PreparedStage vertex;
    Lighting standard; // the scene's, less what the options leave out
    LightingModel model;
    int run_count;
    FragmentRun runs[]; // one for each light, or the material and then its finalcolor
} SurfacePass;

// ---- Preparing

static Lighting lighting_for(const SurfaceOptions *options, Lighting lighting) {
    for (int i = 0; options->no_shadow && i < lighting.count; i++)
        lighting.lamps[i].shadow = NULL;
    if (options->no_ambient) {
        memset(lighting.ambient, 0, sizeof lighting.ambient);
        lighting.ambient_source = NULL;
    }
    return lighting;
}

static const void *prepare(const void *settings, const PipelineContext *context) {
    const UnityPass *pass = pass_of(&context->target, settings);
    const Lighting *lighting = context->lighting;
    const LightingModel model = surface_model(&pass->surface);
    Supply supply = {context, context->target.effect_data, settings, pass,
                     .lamp = main_lamp(lighting)};
    const int count = 1 + (model == MODEL_OWN_FUNCTION ? lighting->count - (supply.lamp >= 0)
                                                       : pass->surface.final_color != NULL);
    SurfacePass *surface =
        arena_new(context->arena, 1, sizeof *surface + count * sizeof(FragmentRun), context->error);
    const Variant *base = pass->variants[0];
    if (!surface ||
        (base->stages.vertex.program && !stage_bind(&base->stages.vertex, &base->wiring.vertex,
                                                    &vertex_places, &supply, &surface->vertex)))
        return NULL;
    surface->standard = lighting_for(&pass->surface, *lighting);
    surface->model = model;
    surface->run_count = count;
    for (int i = 0; i < count; i++) {
        supply.is_added = i > 0 && model == MODEL_OWN_FUNCTION;
        supply.is_lit = i > 0 && model != MODEL_OWN_FUNCTION;
        if (supply.is_added)
            supply.lamp = added_lamp(lighting, i - 1);
        if (!fragment_run_bind(&surface->runs[i], &supply))
            return NULL;
    }
    return surface;
}

// ---- Drawing

typedef struct {
    Floats at[3];
} Rgb;

static void move_vertices(const void *uniforms, Vertices *vertices, int count) {
    vertex_run(&((const SurfacePass *)uniforms)->vertex, vertices, count);
}

LANES_INLINE Floats3 shading_normal(const Fragments *f) {
    const Floats *normal = &f->varyings[AT_SHADING_NORMAL];
    return (Floats3){normal[0], normal[1], normal[2]};
}

static void light_by_own_function(const SurfacePass *surface, Fragments *fragments, int count) {
    Rgb sums[MAX_VECTORS];
    for (int run = 0; run < surface->run_count; run++) {
        fragment_run(&surface->runs[run], fragments, count);
        for (int i = 0; i < count; i++)
            for (int c = 0; c < 3; c++)
                sums[i].at[c] =
                    positive(fragments[i].color[c]) + (run > 0 ? sums[i].at[c] : splat(0));
    }
    for (int i = 0; i < count; i++)
        memcpy(fragments[i].color, &sums[i], sizeof *sums);
}

// A surface with a specular colour is a matt one, and a metal of that colour, added together. This
// moves the matt part into the emission, and leaves the metal.
static void split_off_diffuse(const Lighting *lighting, Fragments *fragments, int count) {
    LANES_NAME(light_diffusely)(lighting, fragments, count);
    for (Fragments *f = fragments; f < fragments + count; f++) {
        Floats ambient[3];
        ambient_light(lighting, f->normal, ambient);
        const Floats occluded =
            (1 - f->varyings[AT_MICROSURFACE + 2]) * ambient_visibility(lighting, f);
        for (int c = 0; c < 3; c++) {
            f->varyings[AT_EMISSION + c] +=
                f->color[c] * (lighting->ambient[c] + f->diffuse[c] - occluded * ambient[c]);
            f->color[c] = f->varyings[AT_SPECULAR + c];
        }
        f->varyings[AT_MICROSURFACE] = splat(1);
    }
}

static void light_by_standard_model(const SurfacePass *surface, Fragments *fragments, int count) {
    Floats3 normals[MAX_VECTORS];
    Microsurface microsurfaces[MAX_VECTORS];
    fragment_run(&surface->runs[0], fragments, count);
    for (int i = 0; i < count; i++) {
        normals[i] = fragments[i].normal;
        fragments[i].normal = shading_normal(&fragments[i]);
    }
    if (surface->model == MODEL_STANDARD_SPECULAR)
        split_off_diffuse(&surface->standard, fragments, count);
    for (int i = 0; i < count; i++) {
        const Floats *given = &fragments[i].varyings[AT_MICROSURFACE];
        microsurfaces[i] = (Microsurface){given[0], given[1], given[2]};
    }
    LANES_NAME(light_standard)(&surface->standard, fragments, microsurfaces, count);
    for (int i = 0; i < count; i++) {
        Fragments *f = &fragments[i];
        f->normal = normals[i];
        for (int c = 0; c < 3; c++)
            f->color[c] = positive(f->color[c] + f->varyings[AT_EMISSION + c]);
    }
    if (surface->run_count > 1)
        fragment_run(&surface->runs[1], fragments, count);
}

static void shade(const void *uniforms, Fragments *fragments, int count) {
    const SurfacePass *surface = uniforms;
    (surface->model == MODEL_OWN_FUNCTION ? light_by_own_function
                                          : light_by_standard_model)(surface, fragments, count);
    for (Fragments *f = fragments; f < fragments + count; f++)
        f->normal = shading_normal(f);
}

void LANES_NAME(describe_surface_pass)(const UnityPass *pass, const void *settings,
                                       Pipeline *pipeline) {
    const Variant *base = pass->variants[0];
    const SurfaceOptions *options = &pass->surface;
    pipeline->prepare = prepare;
    pipeline->fragment = shade;
    pipeline->inputs = inputs_for(pass_describe_uses(pass, settings, pipeline));
    pipeline->ignores_fog = !base->stages.asks_for_fog && (options->no_fog || options->final_color);
    if (surface_model(options) != MODEL_OWN_FUNCTION) {
        pipeline->inputs |= STANDARD_INPUTS;
        pipeline->uses |= USES_ENVIRONMENT;
    }
    if (base->stages.vertex.program) {
        pipeline->vertex = move_vertices;
        pipeline->placement = options->places_in_clip       ? VERTICES_IN_CLIP
                              : base->wiring.moves_vertices ? VERTICES_MOVED
                                                            : VERTICES_IN_PLACE;
    }
}
