// The passes that draw what planar mirrors show, each into a texture for its effect.
#pragma once

#include "core/render/scene_pass.h"

// All zeros is an empty one.
typedef struct {
    LIST(struct Mirror *) mirrors;
    ScenePassMemory memory; // they are drawn one after another, so one serves all
} MirrorPasses;

// Whether the camera can see a reflection in the instance's objects.
bool mirror_is_seen(const Snapshot *snapshot, const Instance *instance);

// Sets the instances' inputs.
bool mirrors_draw(MirrorPasses *mirrors, Snapshot *snapshot, Error *error);
void mirrors_free(MirrorPasses *mirrors);
