// What a pipeline's draw function is given, and may call.
#pragma once

#include "core/pass/linked_pipeline.h"
#include "core/pipeline/fragments.h"
#include "core/raster/project.h"

enum { VERTEX_BATCH = 8 }; // vectors

// Some of a draw's vertices.
typedef struct DrawBatch {
    const Draw *draw;
    int first, count;      // the first vertex, and the number of vectors
    VertexArray positions; // where the vertex program left them
} DrawBatch;

// Where a vertex program leaves `count` vectors of a mesh's vertices: in clip space if its
// placement says so, and else in the mesh's. The result may point into `scratch`.
VertexArray LANES_NAME(place_vertices)(const VertexProgram *program, const Mesh *mesh, int first,
                                       int count, Vertices scratch[VERTEX_BATCH]);
