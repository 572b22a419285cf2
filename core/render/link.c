#include "core/render/link.h"

#include <string.h>

#include "core/pipeline/uniforms.h"
#include "core/render/shading_rates.h"
#include "core/render/stages.h"

static const void *prepare(const Linker *linker, const Instance *instance, Error *error) {
    Snapshot *snapshot = linker->snapshot;
    const Scene *scene = snapshot->scene;
    const Lighting *lighting = linker->lighting ? linker->lighting : &snapshot->lighting;
    const float *ambient = lighting->ambient;
    PipelineContext context = {.target = instance->target,
                               .arena = linker->arena,
                               .shared = &snapshot->shared,
                               .error = error,
                               .failure = &snapshot->failure,
                               .time = instance->time,
                               .frame_duration = 1 / ratio_value(scene->fps),
                               .frame = scene_nearest_frame(scene, instance->time),
                               .animation = instance->material->animation,
                               .camera = &snapshot->view,
                               .view = linker->view,
                               .lighting = lighting,
                               .ambient = {ambient[0], ambient[1], ambient[2], 1},
                               .fog_color = snapshot->state.fog.color,
                               .fog_density = snapshot->state.fog.density,
                               .hdr = snapshot->state.post.hdr,
                               .linear = scene->color_space == COLOR_SPACE_LINEAR,
                               .backdrop_resolution = linker->backdrop_resolution,
                               .is_fog = linker->is_fog,
                               .object = instance->object,
                               .plane = instance->plane,
                               .bounds = instance->bounds,
                               .inputs = instance->inputs};
    context.inputs.scene_depth = linker->scene_depth;
    context.inputs.scene_color = linker->scene_color;
    context.inputs.scene_normals = linker->scene_normals;
    context.inputs.picture = linker->picture;
    if (instance->is_overlay) {
        static const Lighting darkness;
        context.lighting = &darkness;
        context.ambient = (Color){0};
    }
    return instance->pipeline.prepare ? instance->pipeline.prepare(instance->settings, &context)
                                      : "";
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

bool move_mesh(Mesh *mesh, Snapshot *snapshot, const Instance *instance, Scratch *scratch,
               Error *error) {
    const size_t padded = divide_up(mesh->vertex_count, MESH_PADDING) * MESH_PADDING;
    float *moved = scratch_reserve(scratch, 3 * padded * sizeof *moved, error);
    VertexProgram program;
    if (!moved || !link_vertex_program(snapshot, instance, &program, error))
        return false;
    float *const positions[3] = {moved, moved + padded, moved + 2 * padded};
    pass_move_vertices(&program, mesh, positions);
    memcpy(mesh->position, positions, sizeof positions);
    mesh->clusters = NULL;
    return failure_check(&snapshot->failure, error);
}

bool link_backdrop(Snapshot *snapshot, const View *view, BackdropUse use, Backdrop *backdrop,
                   Error *error) {
    const Instance *instance = &snapshot->instances.items[snapshot->background];
    const Linker linker = {snapshot, &snapshot->arena, .view = view,
                           .backdrop_resolution = BACKDROP_RESOLUTION,
                           .is_fog = use == BACKDROP_FOG};
    *backdrop = (Backdrop){instance->pipeline.fragment,
                           prepare(&linker, instance, error),
                           {view->width, view->height},
                           snapshot_max_color(snapshot)};
    return backdrop->uniforms != NULL;
}

// ---- A pass's light

// Occlusion is looked up on the camera's screen, and so means nothing through another view.
static bool is_camera(const Snapshot *snapshot, const View *view) {
    return view->width == snapshot->view.width && view->plane_count == snapshot->view.plane_count;
}

static bool add_fog_grid(Linker *linker, Error *error) {
    Snapshot *snapshot = linker->snapshot;
    if (!snapshot->state.fog_from_background || snapshot->background < 0 ||
        snapshot->state.fog.density == 0)
        return true;
    Backdrop backdrop;
    return link_backdrop(snapshot, linker->view, BACKDROP_FOG, &backdrop, error) &&
           (linker->fog_grid =
                ISA_SELECT(fog_grid_build)(&backdrop, linker->view, linker->arena, error));
}

static Eye eye_of(const View *view) {
    Eye eye = {.depth = view->orthographic ? 1e15f : 1};
    set_vector(eye.position, view->orthographic ? vec3_scale(view->to_world.z, -eye.depth)
                                                : vec3_sub(view->to_world.origin, view->origin));
    return eye;
}

bool linker_add_light(Linker *linker, bool is_seen, Error *error) {
    Lighting *both = arena_new(linker->arena, 2, sizeof *both, error);
    if (!both)
        return false;
    both[0] = linker->snapshot->lighting;
    both[0].eye = eye_of(linker->view);
    both[1] = lighting_of_lamps_only(both[0]);
    if (!is_camera(linker->snapshot, linker->view))
        both[0].occlusion = NULL;
    linker->lamps_only = &both[1];
    linker->lighting = &both[is_seen ? 0 : 1];

    const Affine projection = view_to_clip(linker->view);
    Affine to_eye = linker->view->to_eye;
    to_eye.origin = affine_point(&to_eye, linker->view->origin);
    linker->world_to_clip = affine_compose(&projection, &to_eye);
    return !is_seen || add_fog_grid(linker, error);
}

// ---- Surfaces

// Added light fades away in fog; to fade toward the fog's colour would add that colour twice.
static bool add_fog(const Linker *linker, LinkedPipeline *linked, Error *error) {
    const Fog *fog = &linker->snapshot->state.fog;
    FogUniforms *uniforms = arena_new(linker->arena, 1, sizeof *uniforms, error);
    if (!uniforms)
        return false;
    set_color(uniforms->color, fog->color, linked->state.blend != BLEND_ADDITIVE);
    uniforms->density = fog->density;
    uniforms->grid = linked->state.blend != BLEND_ADDITIVE ? linker->fog_grid : NULL;
    stage_list_add(&linked->per_fragment, ISA_SELECT(apply_fog), uniforms);
    linked->fragment_inputs |= INPUT_EYE_DEPTH | (uniforms->grid ? INPUT_SCREEN : 0);
    return true;
}

static bool link_overlay(const Linker *linker, Instance overlay, const Instance *under,
                         LinkedPipeline *linked, Error *error) {
    overlay.is_overlay = true;
    overlay.object = under->object;
    const void *uniforms = prepare(linker, &overlay, error);
    Overlay *stage = uniforms ? arena_new(linker->arena, 1, sizeof *stage, error) : NULL;
    if (!stage)
        return false;
    *stage = (Overlay){overlay.pipeline.fragment, uniforms, overlay.pipeline.uses & USES_DISCARD};
    stage_list_add(&linked->per_fragment, ISA_SELECT(add_overlay), stage);
    linked->derivatives |= (overlay.pipeline.uses & USES_DERIVATIVES) != 0;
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
                               .shades_per_pixel = pipeline->shades_per_pixel,
                               .vertex = vertex_program(linker->snapshot, pipeline, uniforms)};
    const Instance *overlay = has_color ? snapshot_overlay(linker->snapshot, instance) : NULL;
    const unsigned overlay_inputs =
        overlay ? overlay->pipeline.inputs & ~(INPUT_DIFFUSE | INPUT_LIGHTING) : 0;
    const Shading shading = {
        instance,         uniforms,           linker->last_stage_inputs | overlay_inputs,
        linker->lighting, linker->lamps_only, &linker->world_to_clip};
    const Varyings varyings = shades ? add_shading(&shading, linked) : (Varyings){0};
    if (overlay && !link_overlay(linker, *overlay, instance, linked, error))
        return false;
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
                               .shades_per_pixel = pipeline->shades_per_pixel,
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
