#include "core/render/scene_pass.h"

#include <assert.h>
#include <stdlib.h>

#include "core/pipeline/uniforms.h"
#include "core/render/data_stages.h"

typedef struct {
    const Texture *depth, *normals, *color;
} OpaqueScene;

static bool is_binned(const ScenePass *pass, const Snapshot *snapshot,
                      const GeometryMemory *memory) {
    return pass->owns_memory && memory->binned_at >= snapshot->still_since;
}

static bool list_draws(const ScenePass *pass, const Snapshot *snapshot, GeometryMemory *memory,
                       Error *error) {
    if (is_binned(pass, snapshot, memory))
        return true;
    memory->binned_at = 0;
    return draw_list_build(&memory->list, snapshot, pass->view, pass->filter, error);
}

static Pass begin_pass(const ScenePass *from, Snapshot *snapshot) {
    Pass pass = {.attachments = from->attachments,
                 .alpha = from->alpha,
                 .max_color = snapshot_max_color(snapshot),
                 .max_alpha = 1,
                 .shades_each_sample = snapshot->scene->antialias != ANTIALIAS_EDGES,
                 .failure = &snapshot->failure,
                 .rows_done = from->rows_done,
                 .rows_done_context = from->rows_done_context};
    if (from->data) {
        pass.max_color = 1e30f; // so that no sum overflows
        pass.min_color = -pass.max_color;
        pass.background = from->data->background;
        memcpy(pass.clear_color, from->data->clear, sizeof pass.clear_color);
        return pass;
    }
    const Color back = snapshot->state.background;
    const double alpha = scalar_clamp(back.a, 0, 1), most = pass.max_color;
    set_color(pass.clear_color,
              (Color){scalar_clamp(back.r, 0, most), scalar_clamp(back.g, 0, most),
                      scalar_clamp(back.b, 0, most), from->alpha == ALPHA_IS_DATA ? 0 : alpha},
              alpha);
    return pass;
}

// Whether what the pipeline makes of vertices may be different at another time.
static bool animates_vertices(const Snapshot *snapshot, const Instance *instance,
                              const LinkedPipeline *linked) {
    const bool shaded =
        linked->per_vertex.count > 0 &&
        linked->per_vertex.stages[linked->per_vertex.count - 1].run == instance->pipeline.fragment;
    // The ambient light of an animated background changes while the snapshot is still.
    return ((linked->vertex.function || shaded) && instance_is_animated(instance)) ||
           (linked->per_vertex.count > 0 && snapshot->state.ambient_from_background);
}

// Clears *reusable unless geometry that is binned with them will do at other times too.
static bool link_pipelines(const Linker *linker, const DataShading *data, GeometryMemory *memory,
                           bool *reusable, Error *error) {
    const DrawList *list = &memory->list;
    if (!list_reserve(&memory->pipelines, list->instances.count, error))
        return false;
    for (size_t i = 0; i < list->instances.count; i++) {
        const Instance *instance = &linker->snapshot->instances.items[list->instances.items[i]];
        LinkedPipeline *linked = &memory->pipelines.items[i];
        const PipelineKey binned_key = memory->binned_at ? linked->key : 0;
        const OcclusionRole binned_role =
            memory->binned_at ? pipeline_occlusion_role(linked) : (OcclusionRole){0};
        if (!(data ? data->link(data->context, linker, instance, (int)i, linked, error)
                   : link_surface(linker, instance, (int)i, linked, error)) ||
            !draw_list_link_variant(list, (int)i, linker->snapshot, linker->view, linked, error))
            return false;
        const OcclusionRole role = pipeline_occlusion_role(linked);
        if (linked->key != binned_key || role.own != binned_role.own ||
            role.allows != binned_role.allows)
            memory->binned_at = 0;
        *reusable &= !animates_vertices(linker->snapshot, instance, linked);
    }
    return true;
}

// The draws have been listed.
static bool draw_listed(const ScenePass *from, Snapshot *snapshot, OpaqueScene opaque,
                        GeometryMemory *memory, Error *error) {
    Pass pass = begin_pass(from, snapshot);
    Linker linker = {.snapshot = snapshot,
                     .arena = &snapshot->arena,
                     .view = from->view,
                     .pass = &pass,
                     .scene_depth = opaque.depth,
                     .scene_color = opaque.color,
                     .scene_normals = opaque.normals,
                     .last_stage = from->last_stage,
                     .last_stage_inputs = from->last_stage_inputs};
    if (!linker_add_light(&linker, !from->data && attachments_have_color(&pass.attachments), error))
        return false;
    LinkedPipeline background;
    if (snapshot->background >= 0 && !from->data && attachments_have_color(&pass.attachments)) {
        if (!link_picture(&linker, &snapshot->instances.items[snapshot->background], &background,
                          error))
            return false;
        pass.background = &background;
    }
    bool reusable = true;
    if (!link_pipelines(&linker, from->data, memory, &reusable, error))
        return false;
    pass.pipelines = memory->pipelines.items;

    if (!is_binned(from, snapshot, memory)) {
        Draw *draws = memory->list.draws.items;
        for (size_t i = 0; i < memory->list.draws.count; i++)
            draws[i].key = pass.pipelines[key_index(draws[i].key)].key;
        memory->geometry.view = *from->view;
        if (!pass_bin(&pass, draws, (int)memory->list.draws.count, &memory->geometry, error))
            return false;
        memory->binned_at = reusable ? snapshot->number : 0;
    }
    return pass_draw(&pass, &memory->geometry, error);
}

// ---- The opaque scene

static bool draw_opaque(const ScenePass *main, Snapshot *snapshot, bool as_depth,
                        OpaqueScene *opaque, ScenePassMemory *memory, Error *error) {
    View view = *main->view;
    ScenePass pass = {
        .view = &view,
        .filter = {main->filter.shows, true, .without_uses = as_depth ? 0 : USES_SCENE_COLOR},
        .alpha = snapshot->scene->format.has_alpha ? ALPHA_IS_COVERAGE : ALPHA_IS_ABSENT,
        .owns_memory = main->owns_memory};
    Texture *texture = as_depth ? &memory->scene_depth : &memory->scene_color;
    GeometryMemory *geometry = as_depth ? &memory->for_depth : &memory->for_color;
    *(as_depth ? &pass.attachments.depth : &pass.attachments.color) = texture;
    if (as_depth)
        view.samples = &one_sample;
    if (!texture_reserve(texture, as_depth ? TEXTURE_R_FLOAT : TEXTURE_RGBA_FLOAT, view.width,
                         view.height, as_depth ? FILTER_NEAREST : FILTER_BILINEAR, error) ||
        !list_draws(&pass, snapshot, geometry, error) ||
        !draw_listed(&pass, snapshot, *opaque, geometry, error))
        return false;
    *(as_depth ? &opaque->depth : &opaque->color) = texture;
    return true;
}

static bool link_for_normals(const void *context, const Linker *linker, const Instance *instance,
                             int index, LinkedPipeline *linked, Error *error) {
    (void)context;
    Instance plain = *instance;
    plain.pipeline.ignores_fog = true;
    plain.pipeline.state.blend = BLEND_OPAQUE;
    plain.pipeline.state.kept_channels = 0;
    return link_surface(linker, &plain, index, linked, error);
}

static bool draw_normals(const ScenePass *main, Snapshot *snapshot, OpaqueScene *opaque,
                         ScenePassMemory *memory, Error *error) {
    View view = *main->view;
    view.samples = &one_sample;
    const ScenePass pass = {.view = &view,
                            .filter = {main->filter.shows, .opaque_only = true},
                            .attachments.color = &memory->scene_normals,
                            .last_stage = {ISA_SELECT(write_normal), &view},
                            .last_stage_inputs = INPUT_NORMAL,
                            .data = &(DataShading){link_for_normals, .clear = {0, 0, 1}},
                            .owns_memory = main->owns_memory};
    if (!texture_reserve(&memory->scene_normals, TEXTURE_RGBA_FLOAT, view.width, view.height,
                         FILTER_NEAREST, error) ||
        !list_draws(&pass, snapshot, &memory->for_normals, error) ||
        !draw_listed(&pass, snapshot, *opaque, &memory->for_normals, error))
        return false;
    opaque->normals = &memory->scene_normals;
    return true;
}

// ---- Captures

// The main pass again, with only its first `count` draws.
static bool draw_capture(const ScenePass *main, Snapshot *snapshot, OpaqueScene opaque,
                         size_t count, Texture *texture, GeometryMemory *memory, Error *error) {
    const ScenePass pass = {.view = main->view,
                            .filter = main->filter,
                            .attachments.color = texture,
                            .alpha = main->alpha == ALPHA_IS_DATA ? ALPHA_IS_ABSENT : main->alpha};
    if (!texture_reserve(texture, TEXTURE_RGBA_FLOAT, pass.view->width, pass.view->height,
                         FILTER_BILINEAR, error) ||
        !list_draws(&pass, snapshot, memory, error))
        return false;
    memory->list.draws.count = count;
    return draw_listed(&pass, snapshot, opaque, memory, error);
}

static bool draw_captures(const ScenePass *main, Snapshot *snapshot, OpaqueScene opaque,
                          ScenePassMemory *memory, Error *error) {
    const DrawList *list = &memory->main.list;
    CaptureSet drawn = {0};
    for (size_t i = 0; i < list->draws.count; i++) {
        const Draw *draw = &list->draws.items[i];
        Instance *instance =
            &snapshot->instances.items[list->instances.items[key_index(draw->key)]];
        if (!(instance->pipeline.uses & USES_EARLIER_COLOR))
            continue;
        const size_t first_new = drawn.count;
        const size_t at = capture_set_add(&drawn, instance->pipeline.capture, draw->object);
        assert(at < MAX_CAPTURES); // the loader has counted them
        if ((at == memory->captures.count && !list_append_new(&memory->captures, error)) ||
            (at == first_new && !draw_capture(main, snapshot, opaque, i, memory->captures.items[at],
                                              &memory->for_captures, error)))
            return false;
        instance->inputs.earlier_color = memory->captures.items[at];
    }
    return true;
}

// ---- The pass

bool scene_pass_draw(const ScenePass *pass, Snapshot *snapshot, ScenePassMemory *memory,
                     Error *error) {
    if (!list_draws(pass, snapshot, &memory->main, error))
        return false;
    const unsigned uses = memory->main.list.uses | pass->later_uses;
    OpaqueScene opaque = {0};
    return (!(uses & USES_SCENE_DEPTH) ||
            draw_opaque(pass, snapshot, true, &opaque, memory, error)) &&
           (!(uses & USES_SCENE_NORMALS) || draw_normals(pass, snapshot, &opaque, memory, error)) &&
           (!(uses & USES_SCENE_COLOR) ||
            draw_opaque(pass, snapshot, false, &opaque, memory, error)) &&
           (!(uses & USES_EARLIER_COLOR) || pass->data ||
            !attachments_have_color(&pass->attachments) ||
            draw_captures(pass, snapshot, opaque, memory, error)) &&
           draw_listed(pass, snapshot, opaque, &memory->main, error);
}

static void geometry_memory_free(GeometryMemory *memory) {
    draw_list_free(&memory->list);
    free(memory->pipelines.items);
    geometry_free(&memory->geometry);
}

void scene_pass_memory_free(ScenePassMemory *memory) {
    geometry_memory_free(&memory->main);
    geometry_memory_free(&memory->for_depth);
    geometry_memory_free(&memory->for_color);
    geometry_memory_free(&memory->for_normals);
    geometry_memory_free(&memory->for_captures);
    for (size_t i = 0; i < memory->captures.count; i++) {
        texture_free(memory->captures.items[i]);
        free(memory->captures.items[i]);
    }
    free(memory->captures.items);
    texture_free(&memory->scene_normals);
    texture_free(&memory->scene_depth);
    texture_free(&memory->scene_color);
}
