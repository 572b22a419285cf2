// An update has four steps: pose each model instance, deform its meshes, place the nodes with
// parents first, and put each object in its node.
#include "core/scene/poses.h"

#include <stdlib.h>

#include "core/os/parallel.h"
#include "core/scene/store.h"

// A PART_DEFORMED in the pose of one instance.
typedef struct {
    Mesh mesh;
    Deformation deformation;
    void *deformation_memory;
} DeformedPart;

typedef struct PosedInstance {
    ModelPose pose;
    void *pose_memory;
    DeformedPart **deformed; // for each part; NULL for the other kinds
} PosedInstance;

// One range of a deformed mesh's vertices.
typedef struct DeformJob {
    const ModelPart *part;
    DeformedPart *result;
    int range;
    Box bounds;
} DeformJob;

size_t scene_deformed_size(const Scene *scene) {
    size_t size = 0;
    for (size_t i = 0; i < scene->store->playing.count; i++) {
        const ModelParts *parts = scene->store->playing.items[i]->parts;
        for (size_t k = 0; k < parts->list.count; k++)
            if (parts->list.items[k].kind == PART_DEFORMED)
                size += deformed_mesh_size(parts->list.items[k].mesh);
    }
    return size;
}

// Takes its vertices' memory from `*vertices`.
static DeformedPart *create_deformed(ScenePoses *poses, const ModelPart *part, char **vertices,
                                     Error *error) {
    DeformedPart *deformed = arena_new(&poses->arena, 1, sizeof *deformed, error);
    void *memory = arena_new(&poses->arena, deformation_size(part->deformer), 1, error);
    if (!deformed || !memory)
        return NULL;
    *deformed = (DeformedPart){deformed_mesh(part->mesh, *vertices), .deformation_memory = memory};
    *vertices += deformed_mesh_size(part->mesh);
    for (int range = 0; range < deform_range_count(part->mesh); range++)
        if (!list_append(&poses->jobs, ((DeformJob){part, deformed, .range = range}), error))
            return NULL;
    return deformed;
}

static bool create_instances(ScenePoses *poses, Error *error) {
    const SceneStore *store = poses->scene->store;
    poses->instances = arena_new(&poses->arena, store->playing.count, sizeof(PosedInstance), error);
    char *vertices = poses->vertices = memory_aligned(scene_deformed_size(poses->scene), 1, error);
    if (!poses->instances || !vertices)
        return false;
    for (size_t i = 0; i < store->playing.count; i++) {
        const ModelInstance *instance = store->playing.items[i];
        const size_t part_count = instance->parts->list.count;
        PosedInstance *posed = &poses->instances[i];
        posed->pose_memory =
            arena_new(&poses->arena, model_pose_size(instance->playback.model), 1, error);
        posed->deformed = arena_new(&poses->arena, part_count, sizeof(DeformedPart *), error);
        if (!posed->pose_memory || !posed->deformed)
            return false;
        for (size_t k = 0; k < part_count; k++) {
            const ModelPart *part = &instance->parts->list.items[k];
            if (part->kind == PART_DEFORMED &&
                !(posed->deformed[k] = create_deformed(poses, part, &vertices, error)))
                return false;
        }
    }
    return true;
}

bool scene_poses_create(ScenePoses *poses, const Scene *scene, Error *error) {
    size_t moving = 0;
    for (int i = 0; i < scene->object_count; i++)
        moving += scene->objects[i].motion != NULL;
    *poses = (ScenePoses){.scene = scene, .any_moves = moving > 0};
    poses->of_object = arena_new(&poses->arena, scene->object_count, sizeof(const Pose *), error);
    poses->moved = arena_new(&poses->arena, moving, sizeof(Pose), error);
    poses->nodes = arena_new(&poses->arena, scene->store->moving_nodes.count, sizeof(Pose), error);
    if (!poses->of_object || !poses->moved || !poses->nodes)
        return false;
    const Pose *moved = poses->moved;
    for (int i = 0; i < scene->object_count; i++)
        poses->of_object[i] = scene->objects[i].motion ? moved++ : &scene->objects[i].pose;
    return create_instances(poses, error);
}

void scene_poses_free(ScenePoses *poses) {
    free(poses->jobs.items);
    free(poses->vertices);
    arena_free(&poses->arena);
}

typedef struct {
    ScenePoses *poses;
    double time;
} Update;

static bool pose_instance(void *context, int index, Error *error) {
    (void)error;
    const Update *update = context;
    const ModelInstance *instance = update->poses->scene->store->playing.items[index];
    const Model *model = instance->playback.model;
    PosedInstance *posed = &update->poses->instances[index];
    ClipSample samples[MAX_BLENDED_CLIPS];
    posed->pose = model_pose(model, playback_blend(&instance->playback, update->time, samples),
                             posed->pose_memory);
    for (size_t i = 0; i < instance->parts->list.count; i++) {
        DeformedPart *deformed = posed->deformed[i];
        if (deformed)
            deformed->deformation = model_part_deformation(
                model, &instance->parts->list.items[i], &posed->pose, deformed->deformation_memory);
    }
    return true;
}

static bool deform_range(void *context, int index, Error *error) {
    (void)error;
    DeformJob *job = (DeformJob *)context + index;
    job->bounds = mesh_deform(job->part->mesh, job->part->deformer, &job->result->deformation,
                              job->range, &job->result->mesh);
    return true;
}

static bool deform_meshes(ScenePoses *poses, Error *error) {
    if (!parallel_for((int)poses->jobs.count, deform_range, poses->jobs.items, error))
        return false;
    for (size_t i = 0; i < poses->jobs.count; i++) {
        const DeformJob *job = &poses->jobs.items[i];
        Box *bounds = &job->result->mesh.bounds;
        *bounds = job->range == 0 ? job->bounds : box_union(*bounds, job->bounds);
    }
    return true;
}

static const Pose *placed(const ScenePoses *poses, const SceneNode *node) {
    return node->moves ? &poses->nodes[node->index] : &node->pose;
}

static Affine parent_space(const ScenePoses *poses, Attachment parent) {
    const Affine *object = &placed(poses, parent.node)->transform;
    const ModelInstance *instance = parent.node->instance;
    if (parent.bone == MODEL_NONE)
        return *object;
    const Affine bone = instance_plays(instance)
                            ? poses->instances[instance->index].pose.nodes[parent.bone]
                            : bone_transform(instance, parent.bone, 0);
    return affine_compose(object, &bone);
}

static void place_nodes(ScenePoses *poses, double time) {
    const SceneStore *store = poses->scene->store;
    for (size_t i = 0; i < store->moving_nodes.count; i++) {
        const SceneNode *node = store->moving_nodes.items[i];
        Pose *pose = &poses->nodes[i];
        *pose = node_local_pose(node, time);
        if (node->parent.node) {
            const Affine parent = parent_space(poses, node->parent);
            pose->transform = affine_compose(&parent, &pose->transform);
        }
    }
}

static Pose place_object(const ScenePoses *poses, const SceneObject *object) {
    const Motion *motion = object->motion;
    const ModelInstance *instance = motion->node->instance;
    Pose pose = *placed(poses, motion->node);
    pose.mesh = object->mesh;
    if (!instance)
        return pose;
    const ModelPart *part = &instance->parts->list.items[motion->part];
    if (part->kind == PART_DEFORMED)
        pose.mesh = &poses->instances[instance->index].deformed[motion->part]->mesh;
    else if (part->kind == PART_RIGID)
        pose.transform = affine_compose(
            &pose.transform, part->moves ? &poses->instances[instance->index].pose.nodes[part->node]
                                         : &part->transform);
    return pose;
}

bool scene_poses_update(ScenePoses *poses, double time, Error *error) {
    const Scene *scene = poses->scene;
    if (!poses->any_moves)
        return true;
    Update update = {poses, time};
    if (!parallel_for((int)scene->store->playing.count, pose_instance, &update, error) ||
        !deform_meshes(poses, error))
        return false;
    place_nodes(poses, time);
    Pose *moved = poses->moved;
    for (int i = 0; i < scene->object_count; i++)
        if (scene->objects[i].motion)
            *moved++ = place_object(poses, &scene->objects[i]);
    return true;
}
