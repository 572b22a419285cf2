// Objects that are drawn alike, joined in world space so that one call draws them all, as an
// engine's static batching does.
#pragma once

#include "core/scene/scene.h"
#include "tests/bench/opengl/gl.h"

typedef struct {
    const SceneObject *first; // the rest have its material, blend, cull and reflect
    GLuint vertex_array;
    GLsizei index_count;
} Batch;

typedef LIST(Batch) Batches;

// Opaque batches come first, and otherwise they keep the scene's order. Objects must not move.
bool batches_create(Batches *batches, const Scene *scene, Error *error);

// Draws with the current program.
void batch_draw(const Batch *batch);
