// From the keys of a camera to its viewpoint.
#pragma once

#include <cJSON.h>

#include "core/base/error.h"
#include "core/scene/frame_state.h"

typedef struct {
    Vec3 position, look_at, up;
    double fov, near, far;
    double ortho_size; // 0 for perspective
    double orbit;
    const cJSON *effect;
} CameraKeys;

// Fails for a camera that is impossible, such as one at its own look_at.
bool viewpoint_of(const CameraKeys *camera, Viewpoint *view, Error *error);
