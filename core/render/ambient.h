// The passes that shape the ambient light: the background as an environment, and ambient occlusion.
#pragma once

#include "core/render/scene_pass.h"

// All zeros is an empty one.
typedef struct {
    Environment environment;
    Digest environment_drawn_for; // all zeros unless it is whole

    ScenePassMemory memory;
    Texture depth;
    OcclusionMap occlusion;
    int64_t occlusion_drawn_at; // the snapshot's number
} AmbientPasses;

// Each adds to the snapshot's lighting, if the scene has a use for it.
bool environment_draw(AmbientPasses *ambient, Snapshot *snapshot, Error *error);
bool occlusion_draw(AmbientPasses *ambient, Snapshot *snapshot, Error *error);

void ambient_free(AmbientPasses *ambient);
