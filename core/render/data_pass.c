#include "core/render/data_pass.h"

#include "core/render/data_stages.h"
#include "core/render/motion_stages.h"

// ---- Which surfaces

typedef enum { COVERS_NOTHING, COVERS_BY_ALPHA, COVERS_ALL } Covering;

// Adding to what lies behind, or tinting it, does not cover it.
static Covering covering_of(const RenderState *state) {
    const BlendEquation equation = state->color_blend;
    if ((state->kept_channels & 7) == 7 || state->blend == BLEND_ADDITIVE)
        return COVERS_NOTHING;
    if (state->blend != BLEND_EQUATION)
        return state->blend == BLEND_ALPHA ? COVERS_BY_ALPHA : COVERS_ALL;
    if (equation.op != BLEND_ADD ||
        (equation.source != FACTOR_ONE && equation.source != FACTOR_SOURCE_ALPHA))
        return COVERS_NOTHING;
    return equation.target == FACTOR_ZERO                     ? COVERS_ALL
           : equation.target == FACTOR_ONE_MINUS_SOURCE_ALPHA ? COVERS_BY_ALPHA
                                                              : COVERS_NOTHING;
}

// One that covers nothing may still mask others, through depth or the stencil.
static bool affects_data(const SceneObject *object, const Instance *instance) {
    (void)object;
    const RenderState *state = &instance->pipeline.state;
    return covering_of(state) != COVERS_NOTHING || !state->keeps_depth || state->stencil.enabled;
}

// ---- Their pipelines

// The context of link_data_surface.
typedef struct {
    Aov aov;
    MotionUniforms motion; // all but the pipeline's part
} DataContext;

static void shade_nothing(const void *uniforms, Fragments *fragments, int count) {
    (void)uniforms, (void)fragments, (void)count;
}

// Leaves of a pipeline only what the AOV depends on.
static void strip(Pipeline *pipeline, Aov aov, Covering covering) {
    pipeline->ignores_fog = true;
    pipeline->flips_back_normals |= aov == AOV_NORMAL;
    if (covering == COVERS_BY_ALPHA || pipeline->uses & USES_DISCARD ||
        (aov == AOV_NORMAL && pipeline->inputs & INPUT_NORMAL))
        return;
    if (!pipeline->vertex)
        pipeline->prepare = NULL;
    pipeline->fragment = shade_nothing;
    pipeline->inputs = pipeline->varying_count = 0;
    pipeline->shades_vertices = pipeline->shades_per_pixel = false;
    pipeline->uses &= ~USES_DERIVATIVES;
}

static void replace_blending(LinkedPipeline *linked, Covering covering) {
    static const bool truth[] = {false, true};
    if (covering == COVERS_BY_ALPHA) {
        stage_list_add(&linked->per_fragment, ISA_SELECT(cut_at_half_alpha),
                       &truth[linked->discards]);
        // This cut has no edge in the colour to match, so it is not worth shading each sample.
        linked->shades_per_pixel |= !linked->discards;
        linked->discards = true;
        linked->state.keeps_depth = false;
    }
    linked->state.blend = BLEND_OPAQUE;
    linked->state.kept_channels = covering == COVERS_NOTHING ? 0xf : 0;
}

static bool add_motion_stages(const DataContext *data, const Linker *linker,
                              const Instance *instance, LinkedPipeline *linked, Error *error) {
    MotionUniforms *motion = arena_new(linker->arena, 1, sizeof *motion, error);
    if (!motion)
        return false;
    *motion = data->motion;
    motion->index = instance->target.index;
    motion->placement = instance->pipeline.placement;
    linked->draw_stage = (DrawStage){ISA_SELECT(give_surface_motion), motion};
    stage_list_add(&linked->per_fragment, ISA_SELECT(write_motion), linker->view);
    return true;
}

static bool add_data_stages(const DataContext *data, const Linker *linker, const Instance *instance,
                            LinkedPipeline *linked, Error *error) {
    StageList *stages = &linked->per_fragment;
    switch (data->aov) {
    case AOV_DEPTH:
        stage_list_add(stages, ISA_SELECT(write_depth), NULL);
        return true;
    case AOV_NORMAL:
        stage_list_add(stages, ISA_SELECT(write_normal), linker->view);
        return true;
    case AOV_ID:
        linked->draw_stage = (DrawStage){ISA_SELECT(give_id), linker->snapshot->scene};
        stage_list_add(stages, ISA_SELECT(write_id), NULL);
        return true;
    default:
        return add_motion_stages(data, linker, instance, linked, error);
    }
}

static bool link_data_surface(const void *context, const Linker *linker, const Instance *instance,
                              int index, LinkedPipeline *linked, Error *error) {
    if (!instance->pipeline.fragment)
        return link_surface(linker, instance, index, linked, error);
    const DataContext *data = context;
    const Covering covering = covering_of(&instance->pipeline.state);
    Instance stripped = *instance;
    stripped.ignores_overlay = true;
    strip(&stripped.pipeline, data->aov, covering);
    if (!link_surface(linker, &stripped, index, linked, error))
        return false;
    replace_blending(linked, covering);
    return add_data_stages(data, linker, instance, linked, error);
}

// ---- The next frame

// A vertex function that reads buffers sees this frame's at both times.
static bool link_next_programs(const Snapshot *now, Snapshot *next, VertexProgram *programs,
                               Error *error) {
    for (int object = 0; object < now->scene->object_count; object++) {
        const Instance *current = snapshot_instance(now, object);
        for (int i = 0; i < effect_pipeline_count(current->material->type); i++) {
            const int index = next->object_instances[object] + i;
            Instance *instance = &next->instances.items[index];
            if (instance->pipeline.placement == VERTICES_IN_PLACE || programs[index].function)
                continue;
            instance->inputs = current[i].inputs;
            if (!link_vertex_program(next, instance, &programs[index], error))
                return false;
        }
    }
    return true;
}

static bool look_ahead(const Snapshot *now, Snapshot *next, MotionUniforms *motion, Error *error) {
    const Scene *scene = now->scene;
    if ((!next->scene && !snapshot_create(next, scene, error)) ||
        !snapshot_take(next, now->time + scene->motion_interval, error))
        return false;
    VertexProgram *programs =
        arena_new(&next->arena, next->instances.count, sizeof *programs, error);
    *motion = (MotionUniforms){.now = now, .next = next, .next_programs = programs};
    return programs && link_next_programs(now, next, programs, error);
}

static LinkedPipeline moving_background(const MotionUniforms *motion) {
    LinkedPipeline linked = {.state = render_state_for(BLEND_REPLACE),
                             .fragment_inputs = INPUT_SCREEN};
    stage_list_add(&linked.per_fragment, ISA_SELECT(give_background_motion), motion);
    stage_list_add(&linked.per_fragment, ISA_SELECT(write_motion), &motion->now->view);
    return linked;
}

// ---- The pass

bool data_pass_draw(DataPasses *passes, Snapshot *snapshot, Aov aov, const Attachments *target,
                    Error *error) {
    static const unsigned inputs[AOV_COUNT] = {[AOV_DEPTH] = INPUT_EYE_DEPTH,
                                               [AOV_NORMAL] = INPUT_NORMAL | INPUT_FACING,
                                               [AOV_ID] = INPUT_DRAW_DATA,
                                               [AOV_MOTION] = INPUT_DRAW_DATA | INPUT_SCREEN};
    assert(aov != AOV_COLOR);
    const Scene *scene = snapshot->scene;
    View view = snapshot->view;
    if (UNAVERAGED_AOVS >> aov & 1)
        view.samples = &one_sample;
    DataContext context = {.aov = aov};
    DataShading shading = {
        .link = link_data_surface, .context = &context, .clear = {aov == AOV_DEPTH ? view.far : 0}};
    LinkedPipeline background;
    if (aov == AOV_MOTION && !look_ahead(snapshot, &passes->next, &context.motion, error))
        return false;
    if (aov == AOV_MOTION && scene->camera_moves && !view.orthographic) {
        background = moving_background(&context.motion);
        shading.background = &background;
    }
    const bool has_alpha = aov == AOV_NORMAL && scene->format.has_alpha;
    const ScenePass pass = {.view = &view,
                            .filter = {.shows = affects_data},
                            .attachments = *target,
                            .alpha = has_alpha ? ALPHA_IS_COVERAGE : ALPHA_IS_ABSENT,
                            .last_stage_inputs = inputs[aov],
                            .data = &shading};
    return scene_pass_draw(&pass, snapshot, &passes->memory, error) &&
           failure_check(&passes->next.failure, error);
}

void data_passes_free(DataPasses *passes) {
    scene_pass_memory_free(&passes->memory);
    snapshot_free(&passes->next);
}
