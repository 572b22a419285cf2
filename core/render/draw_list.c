#include "core/render/draw_list.h"

#include <stdlib.h>
#include <string.h>

// A draw that is not in the plain opaque queue, and so must be sorted.
typedef struct QueuedDraw {
    int queue;
    double order, distance; // both 0 in the opaque queues
    size_t number;          // in the scene's order
    Draw draw;
} QueuedDraw;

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
    return !(instance->pipeline.uses & filter.without_uses) &&
           (!filter.opaque_only || instance_is_opaque(instance)) &&
           (!filter.shows || filter.shows(object, instance));
}

// The instance's place among the pass's pipelines, or -1 on failure.
static int pipeline_for(DrawList *list, const Snapshot *snapshot, int instance, Error *error) {
    int *index = &list->pipeline_of_instance.items[instance];
    if (*index >= 0)
        return *index;
    if (list->instances.count == MAX_PIPELINES) {
        error_set(error, ERROR_SYSTEM, "out of memory: a frame has too many different surfaces");
        return -1;
    }
    list->uses |= snapshot->instances.items[instance].pipeline.uses;
    return list_append(&list->instances, instance, error) ? *index = (int)list->instances.count - 1
                                                          : -1;
}

static bool add_draw(DrawList *list, const Snapshot *snapshot, const View *view, DrawFilter filter,
                     int object, int instance, Error *error) {
    static const Faces faces[] = {[CULL_BACK] = FRONT_FACES,
                                  [CULL_NONE] = FRONT_FACES | BACK_FACES,
                                  [CULL_FRONT] = BACK_FACES};
    const Pipeline *pipeline = &snapshot->instances.items[instance].pipeline;
    const RenderState *state = &pipeline->state;
    const Pose *pose = snapshot_pose(snapshot, object);
    const int index = pipeline_for(list, snapshot, instance, error);
    if (index < 0)
        return false;
    const Cull cull = state->overrides_cull ? state->cull : snapshot->scene->objects[object].cull;
    const bool is_sheet = filter.sheets_have_two_sides && snapshot_mesh(snapshot, object)->flat;
    const Draw draw = {.mesh = snapshot_mesh(snapshot, object),
                       .to_world = &pose->transform,
                       .object = object,
                       .key = key_make(index, 0, 0),
                       .faces = faces[is_sheet ? CULL_NONE : cull],
                       .computed_positions = pipeline->placement != VERTICES_IN_PLACE};
    if (state->queue == QUEUE_OPAQUE)
        return list_append(&list->draws, draw, error);

    QueuedDraw queued = {.queue = state->queue, .number = list->queued.count, .draw = draw};
    if (state->queue > QUEUE_LAST_OPAQUE) {
        const Vec3 origin = affine_point(&view->to_eye, pose->transform.origin);
        queued.order = pose->order;
        queued.distance = view->orthographic ? origin.z : vec3_length(origin);
    }
    return list_append(&list->queued, queued, error);
}

// Puts the queued draws before and after the others.
static bool merge_queued(DrawList *list, Error *error) {
    const size_t plain = list->draws.count, count = list->queued.count;
    if (count == 0)
        return true;
    if (!list_reserve(&list->draws, plain + count, error))
        return false;
    qsort(list->queued.items, count, sizeof(QueuedDraw), compare_queued);
    size_t before = 0;
    while (before < count && list->queued.items[before].queue < QUEUE_OPAQUE)
        before++;
    if (before > 0)
        memmove(list->draws.items + before, list->draws.items, plain * sizeof(Draw));
    for (size_t i = 0; i < count; i++)
        list->draws.items[i < before ? i : plain + i] = list->queued.items[i].draw;
    list->draws.count += count;
    return true;
}

bool draw_list_build(DrawList *list, const Snapshot *snapshot, const View *view, DrawFilter filter,
                     Error *error) {
    list->draws.count = list->instances.count = list->queued.count = 0;
    list->uses = 0;
    if (!list_reserve(&list->pipeline_of_instance, snapshot->instances.count + 1, error))
        return false;
    memset(list->pipeline_of_instance.items, -1, snapshot->instances.count * sizeof(int));
    for (int object = 0; object < snapshot->scene->object_count; object++) {
        if (filter.objects && !filter.objects[object])
            continue;
        const int first = snapshot->object_instances[object];
        const Instance *instances = snapshot->instances.items;
        for (int i = first; i < first + effect_pipeline_count(instances[first].material->type); i++)
            if (passes_filter(filter, &snapshot->scene->objects[object], &instances[i]) &&
                snapshot_may_see(snapshot, view, object, &instances[i]) &&
                !add_draw(list, snapshot, view, filter, object, i, error))
                return false;
    }
    return merge_queued(list, error);
}

void draw_list_free(DrawList *list) {
    free(list->draws.items);
    free(list->instances.items);
    free(list->pipeline_of_instance.items);
    free(list->queued.items);
}
