// The scene graph: objects that ride on other objects, or on the nodes of their models.
#pragma once

#include "core/model/parts.h"
#include "core/scene/placement.h"
#include "core/scene/playback.h"

// A model's parts and their clips. One that plays any is posed once a frame.
typedef struct {
    Playback playback;
    const ModelParts *parts;
    int index; // among the scene's instances that play clips
} ModelInstance;

// A space to be placed in.
typedef struct {
    const struct SceneNode *node; // NULL for the world
    int bone;                     // a node of its model, or MODEL_NONE for the object itself
} Attachment;

// One copy of an object.
typedef struct SceneNode {
    Attachment parent;
    const Placement *placement;
    const Animation *animation; // of `placement`
    Variation variation;
    const ModelInstance *instance; // NULL unless its mesh is a model

    bool moves;
    int index; // if it moves: among the nodes that do, where it comes after its parent
    Pose pose; // in the world, if it does not
} SceneNode;

// What moves one SceneObject: its node, the clips that move its part, or both.
typedef struct Motion {
    const SceneNode *node;
    int part; // of the node's instance, if it has one
} Motion;

static inline bool instance_plays(const ModelInstance *instance) {
    return instance && instance->playback.player_count > 0;
}

bool attachment_moves(Attachment attachment);

// These work out one transform on its own. poses.h gives the same bits for a whole scene.

// From the attachment's space to the world.
Affine attachment_transform(Attachment attachment, double time);

// Relative to the node's parent, and relative to the world. Neither has a mesh.
Pose node_local_pose(const SceneNode *node, double time);
Pose node_pose(const SceneNode *node, double time);

// Sets `moves`, and the pose of a node that does not. Its parent is complete.
void node_complete(SceneNode *node);

// From a bone's space to its model's.
Affine bone_transform(const ModelInstance *instance, int bone, double time);
