// Making one Mesh, in the scene's space, of primitives that share a material.
#pragma once

#include "core/mesh/deform.h"
#include "core/model/material.h"
#include "core/model/primitive.h"

// A primitive and where it goes.
typedef struct {
    const Primitive *primitive;
    const Affine *transform; // in the scene's handedness
    bool mirrored;           // the transform, or one that is applied later, reverses the winding
} Placement;

// Where a mesh's vertex came from.
typedef struct {
    int32_t vertex;
    int32_t flat_triangle; // the primitive's triangle whose normal it has, or MODEL_NONE
} VertexSource;

// Memory that is reused from mesh to mesh. All zeros is a new one.
typedef struct {
    bool tangents; // for materials that have a normal map
    bool all_tangents;
    LIST(VertexSource) sources; // of the last mesh
    LIST(size_t) ends;          // of each placement's sources
    Scratch numbers;            // for each of a primitive's vertices: 1 + the mesh's, or 0
} Assembler;

// Vertices are numbered in the order of first use, and unused ones are dropped. On failure the mesh
// still has to be freed.
bool assemble_mesh(Assembler *assembler, const ModelMaterial *material, const Placement *placements,
                   size_t count, Mesh *mesh, Error *error);

// For the last mesh, which was made of `primitive` alone and not transformed. Joint 0 stands for
// the mesh's node, and joint 1 + i for joint i of its skin. On failure it still has to be freed.
bool assemble_deformer(const Assembler *assembler, const Primitive *primitive, bool skinned,
                       const Mesh *mesh, Deformer *deformer, Error *error);
void deformer_free(Deformer *deformer);

void assembler_free(Assembler *assembler);
