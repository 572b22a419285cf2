#include "core/scene/graph.h"

bool attachment_moves(Attachment attachment) {
    const SceneNode *node = attachment.node;
    return node &&
           (node->moves || (attachment.bone != MODEL_NONE && instance_plays(node->instance)));
}

// Inlined, its samples would be on the stack once for each ancestor.
__attribute__((noinline)) Affine bone_transform(const ModelInstance *instance, int bone,
                                                double time) {
    ClipSample samples[MAX_BLENDED_CLIPS];
    return model_node_transform(instance->playback.model,
                                playback_blend(&instance->playback, time, samples), bone);
}

Affine attachment_transform(Attachment attachment, double time) {
    if (!attachment.node)
        return AFFINE_IDENTITY;
    const Affine object = node_pose(attachment.node, time).transform;
    if (attachment.bone == MODEL_NONE)
        return object;
    const Affine bone = bone_transform(attachment.node->instance, attachment.bone, time);
    return affine_compose(&object, &bone);
}

Pose node_local_pose(const SceneNode *node, double time) {
    Placement placement = *node->placement;
    animation_apply(node->animation, time, &placement);
    return pose_of(&placement, &node->variation);
}

static Pose evaluate(const SceneNode *node, double time) {
    Pose pose = node_local_pose(node, time);
    if (node->parent.node) {
        const Affine parent = attachment_transform(node->parent, time);
        pose.transform = affine_compose(&parent, &pose.transform);
    }
    return pose;
}

Pose node_pose(const SceneNode *node, double time) {
    return node->moves ? evaluate(node, time) : node->pose;
}

void node_complete(SceneNode *node) {
    node->moves = node->animation || attachment_moves(node->parent);
    if (!node->moves)
        node->pose = evaluate(node, 0);
}
