// The meshes that draw a model, in the scene's space. All that stands still is transformed once and
// merged into one mesh for each material; the rest follows a pose.
#pragma once

#include "core/mesh/deform.h"
#include "core/model/pose.h"

typedef enum {
    PART_STILL,    // the mesh is in the model's space
    PART_RIGID,    // the mesh is in the space of `node`
    PART_DEFORMED, // the mesh must be deformed, which puts it in the model's space
} PartKind;

typedef struct {
    PartKind kind;
    const Mesh *mesh; // parts may share one
    int material;
    TextureWrap wrap[MAP_COUNT][2]; // the maps', made equal unless it matters along both axes
    int node;                       // MODEL_NONE if PART_STILL
    bool moves;                     // false for PART_STILL, and for a PART_RIGID that no clip moves
    Affine transform;               // from `mesh` to the model's space, unless it moves
    const Deformer *deformer;       // if PART_DEFORMED
} ModelPart;

// All zeros draws the whole model in its saved pose.
typedef struct {
    const int *clips; // those that will be played
    int clip_count;
    const bool *hidden;   // NULL, or for each node: leave it and its descendants out
    const bool *separate; // NULL, or for each material: never merge it with other plain ones
    bool tangents;        // meshes whose material has a normal map get tangents
    bool all_tangents;    // every mesh does
} PartOptions;

typedef struct {
    LIST(ModelPart) list; // empty if all is hidden
    size_t triangle_count;
    Box bounds; // in the model's space, in the saved pose; zeros if there are no parts
    LIST(struct PartMesh *) meshes;
} ModelParts;

// Messages name the file. On failure nothing is left to free.
bool model_parts_build(ModelParts *parts, const Model *model, const PartOptions *options,
                       Error *error);
void model_parts_free(ModelParts *parts);

// What mesh_deform needs to put a PART_DEFORMED into a pose. `memory` has deformation_size bytes,
// aligned for floats, and holds the result.
Deformation model_part_deformation(const Model *model, const ModelPart *part, const ModelPose *pose,
                                   void *memory);
