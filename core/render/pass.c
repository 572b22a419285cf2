// Chooses what a pass draws, and in which order.
#include "core/render/pass.h"

#include <stdlib.h>

static bool is_drawn(const Pass *pass, const View *view, int index) {
    const Snapshot *snapshot = pass->snapshot;
    const SceneObject *object = &snapshot->scene->objects[index];
    if (pass->mirror && !shows_in_mirrors(object, snapshot_shader(snapshot, index)))
        return false;
    return view_may_see(view, &object->mesh->bounds, &snapshot->poses[index]->transform);
}

static bool add_draw(const Snapshot *snapshot, int index, PassMemory *memory, Error *error) {
    const SceneObject *object = &snapshot->scene->objects[index];
    const Draw draw = {object->mesh, &snapshot->poses[index]->transform,
                       snapshot_shader(snapshot, index)->style, object->cull == CULL_NONE, 0};
    return list_append(&memory->draws, draw, error);
}

static SortKey sort_key(const Snapshot *snapshot, const View *view, int index) {
    const Pose *pose = snapshot->poses[index];
    const Vec3 origin = affine_point(&view->to_eye, pose->transform.origin);
    return (SortKey){pose->order, view->orthographic ? origin.z : vec3_length(origin), index};
}

static int compare_keys(const void *first, const void *second) {
    const SortKey *a = first, *b = second;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    if (a->distance != b->distance)
        return a->distance > b->distance ? -1 : 1;
    return a->object - b->object;
}

// Opaque objects in the file's order, then blended ones by `order` and from far to near.
static bool list_draws(const Pass *pass, const View *view, PassMemory *memory, Error *error) {
    const Snapshot *snapshot = pass->snapshot;
    memory->draws.count = memory->blended.count = 0;
    for (int i = 0; i < snapshot->scene->object_count; i++) {
        if (!is_drawn(pass, view, i))
            continue;
        if (!(snapshot_shader(snapshot, i)->blend == BLEND_OPAQUE
                  ? add_draw(snapshot, i, memory, error)
                  : list_append(&memory->blended, sort_key(snapshot, view, i), error)))
            return false;
    }
    if (memory->blended.count > 1)
        qsort(memory->blended.items, memory->blended.count, sizeof(SortKey), compare_keys);
    for (size_t i = 0; i < memory->blended.count; i++)
        if (!add_draw(snapshot, memory->blended.items[i].object, memory, error))
            return false;
    return true;
}

// A baked colour is part of the geometry.
static bool bakes_animation(const Snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->shaders.count; i++)
        if (snapshot->shaders.items[i].baked && snapshot->shaders.items[i].material->animation)
            return true;
    return false;
}

static bool build_geometry(Pass *pass, const View *view, PassMemory *memory, Error *error) {
    memory->built_at = 0;
    memory->geometry.view = *view;
    if (!list_draws(pass, view, memory, error) ||
        !geometry_build(&memory->geometry, memory->draws.items, (int)memory->draws.count,
                        ISA_SELECT(shade_vertices), pass, error))
        return false;
    while (memory->records.count < (size_t)memory->geometry.band_count)
        if (!list_append(&memory->records, (Record){0}, error))
            return false;
    // Mirrors take turns with one memory.
    if (!pass->mirror && !bakes_animation(pass->snapshot))
        memory->built_at = pass->snapshot->number;
    return true;
}

bool pass_draw(Pass *pass, const View *view, PassMemory *memory, Error *error) {
    const bool still = memory->built_at >= pass->snapshot->still_since;
    if (!still && !build_geometry(pass, view, memory, error))
        return false;
    // Recording waits for a second time, so that a single picture does not pay for it.
    for (size_t i = 0; i < memory->records.count; i++) {
        Record *record = &memory->records.items[i];
        if (!still || record->state == RECORD_EMPTY) {
            record->state = still ? RECORD_WRITING : RECORD_EMPTY;
            record->bytes.count = 0;
        }
    }
    pass->geometry = &memory->geometry;
    pass->records = memory->records.items;
    return parallel_for(memory->geometry.band_count, ISA_SELECT(draw_band), pass, error);
}

void pass_memory_free(PassMemory *memory) {
    geometry_free(&memory->geometry);
    free(memory->draws.items);
    free(memory->blended.items);
    for (size_t i = 0; i < memory->records.count; i++)
        free(memory->records.items[i].bytes.items);
    free(memory->records.items);
}
