// From the keys of a camera to its viewpoint.
#pragma once

#include <cJSON.h>

#include "core/scene/frame_state.h"
#include "core/scene/graph.h"

typedef struct {
    Vec3 position, look_at, up;
    double fov, near, far;
    double ortho_size; // 0 for perspective
    double orbit;
    Vec3 rotation;
    const cJSON *effect, *overlay, *parent, *frame, *from; // only while loading
} CameraKeys;

// What the loader has made of the keys that are not numbers. All zeros is a free camera.
typedef struct {
    Attachment parent;
    Attachment target;  // if it has a node, its origin stands for look_at
    bool by_rotation;   // `rotation` stands for look_at and up
    double half_height; // at a distance of 1; if not 0, it stands for fov

    // If the distance is not 0, the camera keeps its direction and stands that far from the point.
    Vec3 framed_point;
    double framed_distance;
} CameraRig;

// Fails for a camera that is impossible, such as one at its own look_at.
bool viewpoint_of(const CameraKeys *camera, const CameraRig *rig, double time, Viewpoint *view,
                  Error *error);
