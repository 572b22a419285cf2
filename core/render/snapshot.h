// The scene at one time: its camera, poses and shaders.
#pragma once

#include "core/raster/view.h"
#include "core/render/shader.h"

typedef struct {
    const Scene *scene;
    Arena arena; // until the next time
    Setting setting;
    View view;
    Lighting lighting;
    LIST(Shader) shaders;
    int *object_shaders;
    const Pose **poses; // for each object

    // Times are numbered from 1 as they are taken. From `still_since` on, only effects and
    // post-processing have changed, so what was worked out for one of those times may be reused.
    int64_t number, still_since;
    bool objects_move;

    Pose *moved_poses;
    int *latest_shaders; // for each variant of each material
} Snapshot;

bool snapshot_create(Snapshot *snapshot, const Scene *scene, Error *error);
void snapshot_free(Snapshot *snapshot);

// Moves to `time`. The shaders are chosen, but not yet prepared.
bool snapshot_take(Snapshot *snapshot, double time, Error *error);

// The pointers may be NULL, and what they point to is not read until the shader runs.
bool snapshot_prepare_shader(Snapshot *snapshot, Shader *shader, const Reflection *reflection,
                             const Shore *shore, Error *error);
