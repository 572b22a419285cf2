// The scene at one time: its camera, poses and shaders.
#pragma once

#include "core/raster/view.h"
#include "core/render/shader.h"

// The newest of a material's shaders, or -1: by blend, whether the mesh is faceted, and its tint.
typedef int ShaderVariants[BLEND_ADDITIVE + 1][2][2];

typedef struct {
    const Scene *scene;
    Arena arena; // until the next time
    FrameState setting;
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
    ShaderVariants *latest_shaders; // for each material
} Snapshot;

static inline const Shader *snapshot_shader(const Snapshot *snapshot, int object) {
    return &snapshot->shaders.items[snapshot->object_shaders[object]];
}

bool snapshot_create(Snapshot *snapshot, const Scene *scene, Error *error);
void snapshot_free(Snapshot *snapshot);

// Moves to `time`. The shaders are chosen, but not yet prepared.
bool snapshot_take(Snapshot *snapshot, double time, Error *error);
