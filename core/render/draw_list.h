// What a pass draws of a snapshot, and in which order.
#pragma once

#include "core/raster/geometry.h"
#include "core/render/snapshot.h"

typedef bool ObjectFilter(const SceneObject *object, const Instance *instance);

typedef struct {
    ObjectFilter *shows; // NULL for all
    bool opaque_only;
    unsigned without_uses;      // leaves out the pipelines that use any of these
    const bool *objects;        // for each, whether it may be drawn; NULL for all
    bool sheets_have_two_sides; // a flat mesh is drawn from behind too
} DrawFilter;

// All zeros is an empty one. A draw's key holds only its pipeline's index, until that is linked.
typedef struct {
    LIST(Draw) draws;
    LIST(int) instances; // for each pipeline of the pass
    unsigned uses;       // of all of them

    LIST(int) pipeline_of_instance;
    LIST(struct QueuedDraw) queued;
} DrawList;

bool draw_list_build(DrawList *list, const Snapshot *snapshot, const View *view, DrawFilter filter,
                     Error *error);
void draw_list_free(DrawList *list);
