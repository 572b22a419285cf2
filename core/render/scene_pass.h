// Draws a snapshot's objects through one view. If any of them reads the opaque scene's depth,
// normals or colour, or what is drawn before it, passes of their own draw those first.
#pragma once

#include "core/render/draw_list.h"
#include "core/render/link.h"

// What makes a pass draw numbers of any size and sign, in place of light.
typedef struct {
    // Stands in for link_surface, and is given `context`.
    bool (*link)(const void *context, const Linker *linker, const Instance *instance, int index,
                 LinkedPipeline *linked, Error *error);
    const void *context;
    float clear[4];
    const LinkedPipeline *background; // in place of `clear`, or NULL
} DataShading;

typedef struct {
    const View *view;
    DrawFilter filter;
    Attachments attachments;
    AlphaChannel alpha;
    unsigned later_uses; // the USES_SCENE flags, for the sake of later passes

    Stage last_stage; // see Linker
    unsigned last_stage_inputs;
    const DataShading *data; // or NULL
    RowsDone *rows_done;     // see Pass
    void *rows_done_context;

    // The memory has only ever served this pass, and the view moves only with the camera. Then the
    // geometry is kept while the snapshot is still.
    bool owns_memory;
} ScenePass;

// All zeros is an empty one.
typedef struct {
    DrawList list;
    LIST(LinkedPipeline) pipelines;
    BinnedGeometry geometry;
    int64_t binned_at; // the snapshot's number, or 0 if the geometry is of no use at another time
} GeometryMemory;

// What is reused from pass to pass. All zeros is an empty one.
typedef struct {
    GeometryMemory main, for_depth, for_normals, for_color, for_captures;
    Texture scene_depth, scene_normals, scene_color;
    LIST(Texture *) captures;
} ScenePassMemory;

bool scene_pass_draw(const ScenePass *pass, Snapshot *snapshot, ScenePassMemory *memory,
                     Error *error);
void scene_pass_memory_free(ScenePassMemory *memory);
