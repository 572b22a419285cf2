// Links instances into the pipelines of one pass: prepares them, adds lighting and fog around their
// fragment functions, and moves to the vertices whatever can be done there.
#pragma once

#include "core/pass/pass.h"
#include "core/render/snapshot.h"

// What a pass tells all its pipelines.
typedef struct {
    Snapshot *snapshot;
    Arena *arena;
    const View *view;
    const Pass *pass; // all but its pipelines is filled in
    const Texture *scene_depth, *scene_color, *picture;

    // Runs after each surface's other stages, unless `run` is NULL.
    Stage last_stage;
    unsigned last_stage_inputs;
} Linker;

// `index` is the pipeline's place in the pass.
bool link_surface(const Linker *linker, const Instance *instance, int index, LinkedPipeline *linked,
                  Error *error);

// For a background, a post effect or a buffer.
bool link_picture(const Linker *linker, const Instance *instance, LinkedPipeline *linked,
                  Error *error);

// The vertex function alone, as the camera's pass would run it.
bool link_vertex_program(Snapshot *snapshot, const Instance *instance, VertexProgram *program,
                         Error *error);
