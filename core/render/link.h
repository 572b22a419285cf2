// Links instances into the pipelines of one pass: prepares them, adds lighting and fog around their
// fragment functions, and moves to the vertices whatever can be done there.
#pragma once

#include "core/lighting/fog.h"
#include "core/pass/pass.h"
#include "core/render/snapshot.h"

// What a pass tells all its pipelines.
typedef struct {
    Snapshot *snapshot;
    Arena *arena;
    const View *view;
    const Pass *pass; // all but its pipelines is filled in
    const Texture *scene_depth, *scene_color, *scene_normals, *picture;

    // Runs after each surface's other stages, unless `run` is NULL.
    Stage last_stage;
    unsigned last_stage_inputs;
    double backdrop_resolution; // see PipelineContext
    bool is_fog;                // likewise

    // Set by linker_add_light, which a pass with surfaces needs.
    const Lighting *lighting, *lamps_only;
    const FogGrid *fog_grid;
    Affine world_to_clip; // from View.origin
} Linker;

// A pass whose colour is not seen gets only the lamps, without shadows and the like.
bool linker_add_light(Linker *linker, bool is_seen, Error *error);

// `index` is the pipeline's place in the pass.
bool link_surface(const Linker *linker, const Instance *instance, int index, LinkedPipeline *linked,
                  Error *error);

// For a background, a post effect or a buffer.
bool link_picture(const Linker *linker, const Instance *instance, LinkedPipeline *linked,
                  Error *error);

// The vertex function alone, as the camera's pass would run it.
bool link_vertex_program(Snapshot *snapshot, const Instance *instance, VertexProgram *program,
                         Error *error);

// Points `mesh` at the positions that the instance's vertex function gives it, in `scratch`.
bool move_mesh(Mesh *mesh, Snapshot *snapshot, const Instance *instance, Scratch *scratch,
               Error *error);

// The background's effect, as a source of light or the colour of fog.
typedef enum { BACKDROP_LIGHT, BACKDROP_FOG } BackdropUse;
bool link_backdrop(Snapshot *snapshot, const View *view, BackdropUse use, Backdrop *backdrop,
                   Error *error);
