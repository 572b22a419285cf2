// The passes that make the picture itself: the camera's view, and then each post effect.
#pragma once

#include "core/render/scene_pass.h"

// All zeros is an empty one.
typedef struct {
    ScenePassMemory scene;
    Texture pictures[2]; // each post effect reads one and writes the other
} CameraPasses;

bool camera_draw(CameraPasses *camera, Snapshot *snapshot, const Attachments *target, Error *error);
void camera_free(CameraPasses *camera);
