// From assimp's scene to a Model, in assimp's child process, which frees nothing. Whatever
// arithmetic can be is done here, as assimp's differs between CPUs and versions.
#pragma once

#include <assimp/scene.h>

#include "core/base/names.h"
#include "core/model/model.h"

// What is known of one of the model's nodes.
typedef struct {
    const struct aiNode *source;
    Quaternion post_rotation; // the inverse of the file's PostRotation, if it was folded in
    Affine global;            // in the saved pose, before the model is turned upright
} FbxNode;

// Names, and the node that each stands for.
typedef struct {
    Names names;
    LIST(int) nodes;
} NodeIndex;

typedef struct {
    const struct aiScene *scene;
    int version;           // assimp's: 502 for 5.2
    bool clusters_swapped; // by fbx_swap_cluster_matrices
    Model *model;
    LIST(FbxNode) nodes;
    NodeIndex node_index;
    Names image_names;
    Error *error;
} Converter;

static inline Vec3 ai_vector(struct aiVector3D v) {
    return (Vec3){v.x, v.y, v.z};
}

static inline Affine ai_affine(const struct aiMatrix4x4 *m) {
    return (Affine){
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
}

// The model's node of that name, or MODEL_NONE.
static inline int fbx_find_node(const Converter *converter, const char *name) {
    const int number = names_find(&converter->node_index.names, name);
    return number < 0 ? MODEL_NONE : converter->node_index.nodes.items[number];
}

// The steps, in their order.
bool fbx_convert_materials(Converter *converter);
bool fbx_convert_nodes(Converter *converter); // and cameras
bool fbx_convert_meshes(Converter *converter);
bool fbx_convert_clips(Converter *converter);

// assimp gives each of FBX's pivots, offsets and extra rotations a helper node of its own, above
// the real one. This is the kind, such as "PreRotation", or NULL for a real node.
const char *fbx_helper_kind(const struct aiNode *node);
