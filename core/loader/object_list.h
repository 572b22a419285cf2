// The scene's objects as they are listed, before their copies are made.
#pragma once

#include "core/loader/document.h"

// An object, or a node of its model, that a key names.
typedef struct {
    struct ListedObject *object; // NULL if the key is left out
    int bone;                    // or MODEL_NONE
} Reference;

// How one part of an object's mesh is drawn.
typedef struct {
    int material;
    Blend blend;
    Cull cull;
    bool reflect, casts_shadows;
} PartStyle;

typedef struct ListedObject {
    Node node;
    const char *name;              // or NULL
    bool is_group;                 // it has no mesh
    const MeshAsset *asset;        // NULL for a group, and after an error
    const ModelInstance *instance; // NULL unless the mesh is a model
    PartStyle *styles;             // one for each of the asset's parts
    Placement placement;
    const Animation *animation;
    const Repeat *repeat; // or NULL
    Digest digest;        // without the mesh and the materials

    Reference parent;
    enum { PARENT_UNREAD, PARENT_READING, PARENT_READ } parent_state;
    int depth;        // the number of its ancestors
    double copies;    // its own, for each copy of its parent
    SceneNode *nodes; // one for each copy; NULL until they are needed
    int first_object; // its SceneObjects begin here
} ListedObject;

typedef struct {
    ListedObject *items;
    size_t count;
    double expanded_count, triangle_count; // a group counts as one object
} ObjectList;

static inline size_t listed_part_count(const ListedObject *object) {
    return object->asset ? object->asset->part_count : 0;
}
