// The scene at one time: its camera, lights, poses and instances.
#pragma once

#include "core/lighting/lighting.h"
#include "core/raster/view.h"
#include "core/render/instance.h"
#include "core/scene/decals.h"

// What a frame knows of a material.
typedef struct {
    const void *settings; // NULL until they are needed
    // Its newest instances, or -1: by blend, and whether the mesh is faceted, and has tangents and
    // vertex colours.
    int newest[BLEND_ADDITIVE + 1][2][2][2];
} MaterialState;

typedef struct {
    const Scene *scene;
    bool forces_hdr; // light above 1 is kept whatever `post` says; set before the first time
    double time;
    Arena arena;      // until the next time
    DigestMap shared; // see PipelineContext
    Failure failure;
    FrameState state;
    View view;
    Lighting lighting;
    ScenePoses poses;
    Decals decals;

    // An effect's instances follow each other, one for each of its pipelines.
    LIST(Instance) instances;
    int *object_instances; // the first, for each object
    int background;        // the same for the background's effect, or -1
    int overlay;           // and for camera.overlay
    int first_post_effect; // all the instances from there on are those of post effects

    // Times are numbered from 1 as they are taken. From `still_since` on, only effects and
    // post-processing have changed, so what was worked out for one of those times may be reused.
    int64_t number, still_since;

    MaterialState *materials;
} Snapshot;

static inline const Pose *snapshot_pose(const Snapshot *snapshot, int object) {
    return snapshot->poses.of_object[object];
}

static inline const Mesh *snapshot_mesh(const Snapshot *snapshot, int object) {
    return snapshot_pose(snapshot, object)->mesh;
}

static inline const Instance *snapshot_instance(const Snapshot *snapshot, int object) {
    return &snapshot->instances.items[snapshot->object_instances[object]];
}

// The effect whose glow is added to an instance's own look, or NULL.
static inline const Instance *snapshot_overlay(const Snapshot *snapshot, const Instance *instance) {
    return snapshot->overlay >= 0 && instance_is_opaque(instance) && !instance->ignores_overlay
               ? &snapshot->instances.items[snapshot->overlay]
               : NULL;
}

// A vertex function may take vertices anywhere.
static inline bool snapshot_may_see(const Snapshot *snapshot, const View *view, int object,
                                    const Instance *instance) {
    return instance->pipeline.placement != VERTICES_IN_PLACE ||
           view_may_see(view, &snapshot_mesh(snapshot, object)->bounds,
                        &snapshot_pose(snapshot, object)->transform);
}

// What colours are clamped to: with HDR, still so little that no sum overflows.
static inline float snapshot_max_color(const Snapshot *snapshot) {
    return snapshot->state.post.hdr ? 1 << 24 : 1;
}

bool snapshot_create(Snapshot *snapshot, const Scene *scene, Error *error);
void snapshot_free(Snapshot *snapshot);

// Moves to `time`.
bool snapshot_take(Snapshot *snapshot, double time, Error *error);

// Its last step, which fills in the instances. Which objects share one depends only on their poses,
// so it holds while the snapshot is still.
bool snapshot_choose_instances(Snapshot *snapshot, Error *error);
