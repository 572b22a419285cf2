#include "core/render/draw_list.h"

#include <stdlib.h>
#include <string.h>

#include "core/render/water_order.h"

static int compare_queued(const void *first, const void *second) {
    const QueuedDraw *a = first, *b = second;
    if (a->queue != b->queue)
        return a->queue < b->queue ? -1 : 1;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    if (a->distance != b->distance)
        return a->distance > b->distance ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

static bool passes_filter(DrawFilter filter, const SceneObject *object, const Instance *instance) {
    const Pipeline *pipeline = &instance->pipeline;
    return !(filter.for_shadows ? pipeline->casts_no_shadow : pipeline->is_hidden) &&
           !(pipeline->uses & filter.without_uses) &&
           (!filter.opaque_only || instance_is_opaque(instance)) &&
           (!filter.shows || filter.shows(object, instance));
}

static bool same_variant(Variant a, Variant b) {
    return a.layer == b.layer && a.treatment == b.treatment && a.water == b.water;
}

// The place of the instance's variant among the pass's pipelines, or -1 on failure.
static int pipeline_for(DrawList *list, const Snapshot *snapshot, int instance, Variant variant,
                        Error *error) {
    int *newest = &list->pipeline_of_instance.items[instance];
    for (int index = *newest; index >= 0; index = list->variants.items[index].earlier)
        if (same_variant(list->variants.items[index].variant, variant))
            return index;
    if (list->instances.count == MAX_PIPELINES) {
        error_set(error, ERROR_SYSTEM, "out of memory: a frame has too many different surfaces");
        return -1;
    }
    const Instance *overlay = snapshot_overlay(snapshot, &snapshot->instances.items[instance]);
    list->uses |=
        snapshot->instances.items[instance].pipeline.uses | (overlay ? overlay->pipeline.uses : 0);
    if (!list_append(&list->variants, ((ListedVariant){variant, *newest}), error) ||
        !list_append(&list->instances, instance, error))
        return -1;
    return *newest = (int)list->instances.count - 1;
}

static bool make_draw(DrawList *list, const Snapshot *snapshot, const QueuedDraw *from, Draw *draw,
                      Error *error) {
    const int object = from->object, instance = from->instance;
    static const Faces faces[] = {[CULL_BACK] = FRONT_FACES,
                                  [CULL_NONE] = FRONT_FACES | BACK_FACES,
                                  [CULL_FRONT] = BACK_FACES};
    const Pipeline *pipeline = &snapshot->instances.items[instance].pipeline;
    const RenderState *state = &pipeline->state;
    const Pose *pose = snapshot_pose(snapshot, object);
    const int index = pipeline_for(list, snapshot, instance, from->variant, error);
    if (index < 0)
        return false;
    const Cull cull = state->overrides_cull ? state->cull : snapshot->scene->objects[object].cull;
    *draw = (Draw){.mesh = snapshot_mesh(snapshot, object),
                   .to_world = &pose->transform,
                   .object = object,
                   .key = key_make(index, 0, 0),
                   .faces = faces[from->is_two_sided ? CULL_NONE : cull],
                   .computed_positions = pipeline->placement != VERTICES_IN_PLACE};
    return true;
}

// An object's layer, if the view sees a face of it that lies in another. Objects are asked for in
// rising order, and `next` keeps the place among the decals.
static int layer_in_view(const Decals *decals, const View *view, int object, size_t *next) {
    int layer = 0;
    for (; *next < decals->found.count && decals->found.items[*next].object == object; ++*next) {
        const Decal *decal = &decals->found.items[*next];
        if (faces_camera(decal->plane, view->orthographic, view->to_world.origin, view->to_world.z))
            layer = decal->layer;
    }
    return layer;
}

static bool add_draw(DrawList *list, const Snapshot *snapshot, const View *view, QueuedDraw queued,
                     int instance, Error *error) {
    queued.instance = instance;
    const RenderState *state = &snapshot->instances.items[queued.instance].pipeline.state;
    const Pose *pose = snapshot_pose(snapshot, queued.object);
    if (state->queue == QUEUE_OPAQUE)
        return list_reserve(&list->draws, list->draws.count + 1, error) &&
               make_draw(list, snapshot, &queued, &list->draws.items[list->draws.count++], error);

    queued.queue = state->queue;
    queued.number = list->queued.count;
    if (state->queue > QUEUE_LAST_OPAQUE) {
        const Vec3 origin = affine_point(&view->to_eye, pose->transform.origin);
        queued.order = pose->order;
        queued.distance = view->orthographic ? origin.z : vec3_length(origin);
    }
    return list_append(&list->queued, queued, error);
}

// Puts the queued draws before and after the others.
static bool merge_queued(DrawList *list, const Snapshot *snapshot, const View *view, Error *error) {
    if (list->queued.count == 0)
        return true;
    qsort(list->queued.items, list->queued.count, sizeof(QueuedDraw), compare_queued);
    if (!order_around_water(&list->queued, snapshot, view, error))
        return false;
    const size_t plain = list->draws.count, count = list->queued.count;
    if (!list_reserve(&list->draws, plain + count, error))
        return false;
    size_t before = 0;
    while (before < count && list->queued.items[before].queue < QUEUE_OPAQUE)
        before++;
    if (before > 0)
        memmove(list->draws.items + before, list->draws.items, plain * sizeof(Draw));
    for (size_t i = 0; i < count; i++)
        if (!make_draw(list, snapshot, &list->queued.items[i],
                       &list->draws.items[i < before ? i : plain + i], error))
            return false;
    list->draws.count += count;
    return true;
}

bool draw_list_build(DrawList *list, const Snapshot *snapshot, const View *view, DrawFilter filter,
                     Error *error) {
    list->draws.count = list->instances.count = list->variants.count = list->queued.count = 0;
    list->uses = 0;
    if (!list_reserve(&list->pipeline_of_instance, snapshot->instances.count + 1, error))
        return false;
    memset(list->pipeline_of_instance.items, -1, snapshot->instances.count * sizeof(int));
    size_t next_decal = 0;
    for (int object = 0; object < snapshot->scene->object_count; object++) {
        QueuedDraw draw = {.object = object,
                           .variant.layer =
                               layer_in_view(&snapshot->decals, view, object, &next_decal)};
        if (filter.objects && !filter.objects[object])
            continue;
        draw.is_two_sided = filter.sheets_have_two_sides && snapshot_mesh(snapshot, object)->flat;
        const int first = snapshot->object_instances[object];
        const Instance *instances = snapshot->instances.items;
        for (int i = first; i < first + effect_pipeline_count(instances[first].material->type); i++)
            if (passes_filter(filter, &snapshot->scene->objects[object], &instances[i]) &&
                snapshot_may_see(snapshot, view, object, &instances[i]) &&
                !add_draw(list, snapshot, view, draw, i, error))
                return false;
    }
    return merge_queued(list, snapshot, view, error);
}

// Vertices snap to 1/256 of a pixel, so two triangles in one plane differ in depth by less than
// their slope over a 64th of one, and by the rounding of floats.
bool draw_list_link_variant(const DrawList *list, int index, Snapshot *snapshot, const View *view,
                            LinkedPipeline *linked, Error *error) {
    const Variant variant = list->variants.items[index].variant;
    linked->state.depth_bias_slope -= (float)variant.layer / 32;
    linked->state.depth_bias -= (float)variant.layer * 16;
    return variant.treatment == WATER_IGNORED ||
           link_water_treatment(variant, snapshot, view, linked, error);
}

void draw_list_free(DrawList *list) {
    free(list->variants.items);
    free(list->draws.items);
    free(list->instances.items);
    free(list->pipeline_of_instance.items);
    free(list->queued.items);
}
