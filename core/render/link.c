#include "core/render/link.h"

#include "core/lighting/fog.h"
#include "core/pipeline/uniforms.h"
#include "core/render/stages.h"

// The inputs that travel from the vertices as varyings.
static const struct {
    FragmentInput input;
    int field, count;
} attributes[] = {
    {INPUT_DIFFUSE, FIELD_DIFFUSE, 3},
    {INPUT_NORMAL, FIELD_NORMAL, 3},
    {INPUT_UV, FIELD_UV, 2},
    {INPUT_UV2, FIELD_UV2, 2},
    {INPUT_VERTEX_COLOR, FIELD_VERTEX_COLOR, 4},
    {INPUT_TANGENT, FIELD_TANGENT, 4},
    {INPUT_LOCAL, FIELD_LOCAL, 3},
    {INPUT_DRAW_DATA, FIELD_DRAW_DATA, 4},
};

enum {
    ATTRIBUTE_INPUTS = INPUT_DIFFUSE | INPUT_NORMAL | INPUT_UV | INPUT_UV2 | INPUT_VERTEX_COLOR |
                       INPUT_TANGENT | INPUT_LOCAL | INPUT_DRAW_DATA,
    FACE_INPUTS = INPUT_DIFFUSE | INPUT_NORMAL, // the same all over a face of a faceted mesh
};

static const void *prepare(const Linker *linker, const Instance *instance, Error *error) {
    Snapshot *snapshot = linker->snapshot;
    const Scene *scene = snapshot->scene;
    PipelineContext context = {.target = instance->target,
                               .arena = linker->arena,
                               .error = error,
                               .failure = &snapshot->failure,
                               .time = instance->time,
                               .frame_duration = 1 / ratio_value(scene->fps),
                               .frame = scene_nearest_frame(scene, instance->time),
                               .animation = instance->material->animation,
                               .camera = &snapshot->view,
                               .view = linker->view,
                               .lighting = &snapshot->lighting,
                               .ambient = snapshot->state.ambient,
                               .fog_color = snapshot->state.fog.color,
                               .fog_density = snapshot->state.fog.density,
                               .hdr = snapshot->state.post.hdr,
                               .linear = scene->color_space == COLOR_SPACE_LINEAR,
                               .object = instance->object,
                               .plane = instance->plane,
                               .bounds = instance->bounds,
                               .inputs = instance->inputs};
    context.inputs.scene_depth = linker->scene_depth;
    context.inputs.scene_color = linker->scene_color;
    context.inputs.picture = linker->picture;
    return instance->pipeline.prepare(instance->settings, &context);
}

static VertexProgram vertex_program(const Snapshot *snapshot, const Pipeline *pipeline,
                                    const void *uniforms) {
    return (VertexProgram){pipeline->vertex, uniforms, pipeline->placement,
                           snapshot->scene->color_space == COLOR_SPACE_LINEAR};
}

bool link_vertex_program(Snapshot *snapshot, const Instance *instance, VertexProgram *program,
                         Error *error) {
    const Linker linker = {snapshot, &snapshot->arena, .view = &snapshot->view};
    *program = vertex_program(snapshot, &instance->pipeline, prepare(&linker, instance, error));
    return program->uniforms != NULL;
}

// ---- Surfaces

// The varyings of a pipeline, as they are being listed.
typedef struct {
    int count;
    bool flat;
} Varyings;

static void add_varyings(LinkedPipeline *linked, Varyings *varyings, int field, int count) {
    for (int i = 0; i < count; i++)
        linked->varying_fields[varyings->count++] = field + i;
}

// The whole effect runs on the vertices, and its colour is what is interpolated.
static Varyings shade_per_vertex(const Linker *linker, const Pipeline *pipeline,
                                 const void *uniforms, LinkedPipeline *linked) {
    linked->vertex_inputs = pipeline->inputs & ~INPUT_DIFFUSE;
    if (pipeline->inputs & INPUT_DIFFUSE) {
        linked->vertex_inputs |= INPUT_NORMAL;
        stage_list_add(&linked->per_vertex, ISA_SELECT(light_diffusely),
                       &linker->snapshot->lighting);
    }
    stage_list_add(&linked->per_vertex, pipeline->fragment, uniforms);
    Varyings varyings = {.flat = !pipeline->shades_vertices};
    add_varyings(linked, &varyings, FIELD_COLOR, pipeline->state.blend == BLEND_OPAQUE ? 3 : 4);
    return varyings;
}

// `flat_faces` says that each triangle has one normal, so that its vertices can be lit in its
// place.
static Varyings shade_per_fragment(const Linker *linker, const Pipeline *pipeline, unsigned inputs,
                                   bool flat_faces, const void *uniforms, LinkedPipeline *linked) {
    const bool lit = inputs & INPUT_DIFFUSE;
    const unsigned carried =
        (lit && !flat_faces ? (inputs & ~INPUT_DIFFUSE) | INPUT_NORMAL : inputs) & ATTRIBUTE_INPUTS;
    linked->vertex_inputs = (carried & ~INPUT_DIFFUSE) | (lit ? INPUT_NORMAL : 0);
    linked->normalizes = carried & INPUT_NORMAL;
    linked->fragment_inputs = inputs & ~ATTRIBUTE_INPUTS;
    linked->varying_count = pipeline->varying_count;
    if (pipeline->flips_back_normals && carried & INPUT_NORMAL) {
        linked->fragment_inputs |= INPUT_FACING;
        stage_list_add(&linked->per_fragment, ISA_SELECT(flip_back_normals), NULL);
    }
    if (lit)
        stage_list_add(flat_faces ? &linked->per_vertex : &linked->per_fragment,
                       ISA_SELECT(light_diffusely), &linker->snapshot->lighting);
    stage_list_add(&linked->per_fragment, pipeline->fragment, uniforms);

    Varyings varyings = {0};
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        if (carried & attributes[i].input)
            add_varyings(linked, &varyings, attributes[i].field, attributes[i].count);
    add_varyings(linked, &varyings, FIELD_VARYINGS, pipeline->varying_count);
    varyings.flat = flat_faces && !(carried & ~FACE_INPUTS) && varyings.count <= VARYING_GROUP;
    return varyings;
}

static Varyings add_shading(const Linker *linker, const Instance *instance, unsigned later_inputs,
                            const void *uniforms, LinkedPipeline *linked) {
    const Pipeline *pipeline = &instance->pipeline;
    const bool flat_faces = instance->faceted && !pipeline->vertex && !pipeline->flips_back_normals;
    const bool one_color = !pipeline->vertex && !linked->discards &&
                           !(pipeline->inputs & ~(flat_faces ? INPUT_DIFFUSE : 0));
    if (!(pipeline->shades_vertices || one_color) || later_inputs & ATTRIBUTE_INPUTS)
        return shade_per_fragment(linker, pipeline, pipeline->inputs | later_inputs, flat_faces,
                                  uniforms, linked);
    linked->fragment_inputs = later_inputs;
    return shade_per_vertex(linker, pipeline, uniforms, linked);
}

// Added light fades away in fog; to fade toward the fog's colour would add that colour twice.
static bool add_fog(const Linker *linker, LinkedPipeline *linked, Error *error) {
    const Fog *fog = &linker->snapshot->state.fog;
    FogUniforms *uniforms = arena_new(linker->arena, 1, sizeof *uniforms, error);
    if (!uniforms)
        return false;
    set_color(uniforms->color, fog->color, linked->state.blend != BLEND_ADDITIVE);
    uniforms->density = fog->density;
    stage_list_add(&linked->per_fragment, ISA_SELECT(apply_fog), uniforms);
    linked->fragment_inputs |= INPUT_EYE_DEPTH;
    return true;
}

static void link_holdout(const Pass *pass, int index, LinkedPipeline *linked) {
    if (pass->background) {
        *linked = *pass->background;
    } else {
        *linked = (LinkedPipeline){.state = render_state_for(BLEND_REPLACE)};
        stage_list_add(&linked->per_fragment, ISA_SELECT(fill_with_color), pass->clear_color);
    }
    linked->key = key_make(index, 0, 0);
}

bool link_surface(const Linker *linker, const Instance *instance, int index, LinkedPipeline *linked,
                  Error *error) {
    const Pipeline *pipeline = &instance->pipeline;
    if (!pipeline->fragment) {
        link_holdout(linker->pass, index, linked);
        return true;
    }
    const bool has_color = attachments_have_color(&linker->pass->attachments);
    const bool discards = pipeline->uses & USES_DISCARD, shades = has_color || discards;
    const void *uniforms = shades || pipeline->vertex ? prepare(linker, instance, error) : "";
    if (!uniforms)
        return false;
    *linked = (LinkedPipeline){.state = pipeline->state,
                               .derivatives = pipeline->uses & USES_DERIVATIVES,
                               .discards = discards,
                               .vertex = vertex_program(linker->snapshot, pipeline, uniforms)};
    const Varyings varyings =
        shades ? add_shading(linker, instance, linker->last_stage_inputs, uniforms, linked)
               : (Varyings){0};
    if (has_color && linker->snapshot->state.fog.density > 0 && !pipeline->ignores_fog &&
        !add_fog(linker, linked, error))
        return false;
    if (has_color && linker->last_stage.run)
        stage_list_add(&linked->per_fragment, linker->last_stage.run, linker->last_stage.uniforms);
    linked->key = key_make(index, varyings.count,
                           (varyings.flat ? KEY_FLAT : 0) |
                               (linked->fragment_inputs & INPUT_FACING ? KEY_FACING : 0) |
                               (pipeline->placement == VERTICES_IN_CLIP ? KEY_CLIP_SPACE : 0));
    return true;
}

// ---- Pictures

bool link_picture(const Linker *linker, const Instance *instance, LinkedPipeline *linked,
                  Error *error) {
    const Pipeline *pipeline = &instance->pipeline;
    assert(pipeline->fragment && !pipeline->vertex && !(pipeline->inputs & ~PICTURE_INPUTS));
    const void *uniforms = prepare(linker, instance, error);
    PictureAlpha *alpha = uniforms ? arena_new(linker->arena, 1, sizeof *alpha, error) : NULL;
    if (!alpha)
        return false;
    *linked = (LinkedPipeline){.state = render_state_for(BLEND_REPLACE),
                               .derivatives = pipeline->uses & USES_DERIVATIVES,
                               .fragment_inputs = pipeline->inputs};
    stage_list_add(&linked->per_fragment, pipeline->fragment, uniforms);
    *alpha = (PictureAlpha){pipeline->state.blend, pipeline->uses & USES_DISCARD,
                            linker->pass->max_color};
    const bool as_it_is =
        !alpha->discards && linker->pass->alpha != ALPHA_IS_DATA &&
        (alpha->blend == BLEND_REPLACE ||
         (alpha->blend == BLEND_OPAQUE && linker->pass->alpha == ALPHA_IS_ABSENT));
    if (!as_it_is)
        stage_list_add(&linked->per_fragment, ISA_SELECT(settle_picture_alpha), alpha);
    return true;
}
