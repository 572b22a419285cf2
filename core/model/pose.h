// Where a model's nodes are, and how far its morph targets are applied, while clips play.
// Transforms are in the scene's handedness, and lead from a node's space to the model's.
#pragma once

#include "core/model/model.h"

// A clip at one moment. Before its first key and after its last, a channel holds still.
typedef struct {
    int clip;
    double time;   // seconds of the clip; the caller wraps it to repeat
    double weight; // 0 or more
} ClipSample;

// Each property of each node is the weighted mean of the clips that animate it. Where their weights
// add up to less than 1, the saved pose makes up the rest. No samples give the saved pose.
typedef struct {
    const ClipSample *samples;
    int count;
} ClipBlend;

typedef struct {
    Affine *nodes;   // one for each of the model's nodes
    double *weights; // one for each of the model's weights
} ModelPose;

// `memory` has model_pose_size bytes, aligned for doubles, and holds the result.
size_t model_pose_size(const Model *model);
ModelPose model_pose(const Model *model, ClipBlend blend, void *memory);

// One node of that pose, bit for bit, for a camera or whatever rides on a bone.
Affine model_node_transform(const Model *model, ClipBlend blend, int node);
