// Where all of a scene's objects are at one time, with their meshes skinned and morphed.
#pragma once

#include "core/scene/scene.h"

typedef struct {
    const Scene *scene;
    const Pose **of_object; // for each of the scene's objects
    bool any_moves;

    // Private.
    Pose *moved; // for each object that moves
    Pose *nodes; // for each SceneNode that moves
    struct PosedInstance *instances;
    LIST(struct DeformJob) jobs;
    void *vertices; // of all deformed meshes
    Arena arena;
} ScenePoses;

// Release it with scene_poses_free, after a failure too.
bool scene_poses_create(ScenePoses *poses, const Scene *scene, Error *error);
void scene_poses_free(ScenePoses *poses);

// Moves to `time`, with the help of idle threads. Poses and meshes keep their addresses.
bool scene_poses_update(ScenePoses *poses, double time, Error *error);

// The bytes that a ScenePoses needs for deformed meshes.
size_t scene_deformed_size(const Scene *scene);
