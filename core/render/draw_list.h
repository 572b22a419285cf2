// What a pass draws of a snapshot, and in which order.
#pragma once

#include "core/pass/linked_pipeline.h"
#include "core/raster/geometry.h"
#include "core/render/queued_draw.h"

typedef bool ObjectFilter(const SceneObject *object, const Instance *instance);

typedef struct {
    ObjectFilter *shows; // NULL for all
    bool opaque_only;
    unsigned without_uses;      // leaves out the pipelines that use any of these
    const bool *objects;        // for each, whether it may be drawn; NULL for all
    bool sheets_have_two_sides; // a flat mesh is drawn from behind too
    bool for_shadows;           // it is what casts them, and not what is seen
} DrawFilter;

typedef struct {
    Variant variant;
    int earlier; // the pipeline before it of the same instance, or -1
} ListedVariant;

// All zeros is an empty one. A draw's key holds only its pipeline's index, until that is linked.
typedef struct {
    LIST(Draw) draws;
    LIST(int) instances;          // for each pipeline of the pass
    LIST(ListedVariant) variants; // likewise
    unsigned uses;                // of all of them

    LIST(int) pipeline_of_instance; // the newest, or -1
    QueuedDraws queued;
} DrawList;

bool draw_list_build(DrawList *list, const Snapshot *snapshot, const View *view, DrawFilter filter,
                     Error *error);

// Alters the pass's pipeline `index`, once it is linked, as its variant says.
bool draw_list_link_variant(const DrawList *list, int index, Snapshot *snapshot, const View *view,
                            LinkedPipeline *linked, Error *error);

void draw_list_free(DrawList *list);
