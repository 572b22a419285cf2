// The tree of nodes, and the cameras on it.
#include "core/fbx/convert.h"
#include "core/math/exact_math.h"

#define HELPER_TAG "_$AssimpFbx$_"

const char *fbx_helper_kind(const struct aiNode *node) {
    const char *tag = strstr(node->mName.data, HELPER_TAG);
    return tag ? tag + strlen(HELPER_TAG) : NULL;
}

static double metadata_number(const struct aiMetadata *metadata, const char *key, double absent) {
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &metadata->mValues[i];
        if (strcmp(metadata->mKeys[i].data, key) != 0 || !entry->mData)
            continue;
        return entry->mType == AI_BOOL    ? *(const bool *)entry->mData
               : entry->mType == AI_INT32 ? (double)*(const int32_t *)entry->mData
               : entry->mType == AI_FLOAT ? *(const float *)entry->mData
                                          : absent;
    }
    return absent;
}

// From the file's axes to right, up and front. From 5.4 on, assimp puts this and the file's unit
// into the root's matrix, so that matrix is never used.
static Affine upright_transform(const struct aiMetadata *settings) {
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    double columns[3][3] = {0};
    unsigned seen = 0;
    for (int row = 0; row < 3; row++) {
        const int axis = (int)scalar_clamp(metadata_number(settings, keys[row][0], row), 0, 2);
        columns[axis][row] = metadata_number(settings, keys[row][1], 1) < 0 ? -1 : 1;
        seen |= 1U << axis;
    }
    if (seen != 7)
        return AFFINE_IDENTITY;
    return (Affine){.x = {columns[0][0], columns[0][1], columns[0][2]},
                    .y = {columns[1][0], columns[1][1], columns[1][2]},
                    .z = {columns[2][0], columns[2][1], columns[2][2]}};
}

// ---- Helper nodes

// Where a node has no pivots or offsets, assimp animates the real node with the whole transform,
// and yet leaves its helpers above it. Those must be folded into it. This gives the real node if
// so, and else `node` itself.
static const struct aiNode *fold_target(const Names *animated, const struct aiNode *node) {
    static const char *const foldable[] = {"Translation", "PreRotation", "Rotation", "PostRotation",
                                           "Scaling"};
    const char *above = node->mParent ? fbx_helper_kind(node->mParent) : NULL;
    if (above && strncmp(above, "Geometric", 9) != 0)
        return node;
    const struct aiNode *at = node;
    for (const char *kind; (kind = fbx_helper_kind(at)); at = at->mChildren[0]) {
        bool folds = false;
        for (size_t i = 0; i < COUNT_OF(foldable); i++)
            folds |= strcmp(kind, foldable[i]) == 0;
        if (!folds || at->mNumChildren != 1 || names_find(animated, at->mName.data) >= 0)
            return node;
    }
    return at;
}

// ---- The tree

static bool add_node(Converter *converter, FbxNode facts, const Affine *local, int parent) {
    Model *model = converter->model;
    const struct aiNode *source = facts.source;
    const bool is_real = parent != MODEL_NONE && !fbx_helper_kind(source);
    ModelNode node = model_node_plain(is_real ? source->mName.data : "", parent);
    node.has_matrix = true;
    node.matrix = *local;
    node.trs = trs_from_matrix(local);
    node.hidden = metadata_number(source->mMetaData, "Visibility", 1) == 0;
    facts.global = parent == MODEL_NONE
                       ? AFFINE_IDENTITY
                       : affine_compose(&converter->nodes.items[parent].global, local);
    NodeIndex *index = &converter->node_index;
    int number;
    return names_add(&index->names, parent == MODEL_NONE ? "" : source->mName.data, &number,
                     converter->error) &&
           ((size_t)number < index->nodes.count ||
            list_append(&index->nodes, (int)model->nodes.count, converter->error)) &&
           list_append(&converter->nodes, facts, converter->error) &&
           list_append(&model->nodes, node, converter->error);
}

static bool add_children(Converter *converter, const Names *animated, int parent) {
    const struct aiNode *source = converter->nodes.items[parent].source;
    for (unsigned i = 0; i < source->mNumChildren; i++) {
        FbxNode facts = {fold_target(animated, source->mChildren[i]), .post_rotation.w = 1};
        Affine local = AFFINE_IDENTITY;
        for (const struct aiNode *at = source->mChildren[i];; at = at->mChildren[0]) {
            const Affine step = ai_affine(&at->mTransformation);
            local = affine_compose(&local, &step);
            if (at == facts.source)
                break;
            if (strcmp(fbx_helper_kind(at), "PostRotation") == 0)
                facts.post_rotation = trs_from_matrix(&step).rotation;
        }
        if (!add_node(converter, facts, &local, parent) ||
            !add_children(converter, animated, (int)converter->nodes.count - 1))
            return false;
    }
    return true;
}

// An FBX camera looks along its own +x. From 5.3 on, assimp gives half of its angle of view.
static bool add_camera(Converter *converter, const struct aiCamera *source) {
    const double angle = source->mHorizontalFOV / TAU * (converter->version >= 503 ? 1 : 0.5);
    const double turns = scalar_clamp(angle, 1e-6, 0.2499);
    const ModelCamera camera = {
        .name = source->mName.data,
        .node = fbx_find_node(converter, source->mName.data),
        .forward = {-1, 0, 0},
        .up = {0, 1, 0},
        .half_height =
            exact_sin(turns) / exact_cos(turns) / scalar_clamp(source->mAspect, 1e-3, 1e3),
        .near = scalar_clamp(source->mClipPlaneNear, 0, LIMIT_NUMBER),
        .far = scalar_clamp(source->mClipPlaneFar, 0, LIMIT_NUMBER),
    };
    return camera.node == MODEL_NONE ||
           list_append(&converter->model->cameras, camera, converter->error);
}

bool fbx_convert_nodes(Converter *converter) {
    const struct aiScene *scene = converter->scene;
    Names animated = {0};
    bool ok = true;
    for (unsigned i = 0; i < scene->mNumAnimations; i++)
        for (unsigned k = 0; ok && k < scene->mAnimations[i]->mNumChannels; k++)
            ok = names_add(&animated, scene->mAnimations[i]->mChannels[k]->mNodeName.data,
                           &(int){0}, converter->error);
    const Affine upright = upright_transform(scene->mMetaData);
    ok = ok &&
         add_node(converter, (FbxNode){scene->mRootNode, .post_rotation.w = 1}, &upright,
                  MODEL_NONE) &&
         add_children(converter, &animated, 0);
    for (unsigned i = 0; ok && i < scene->mNumCameras; i++)
        ok = add_camera(converter, scene->mCameras[i]);
    names_free(&animated);
    return ok;
}
