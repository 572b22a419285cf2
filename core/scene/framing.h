// camera.frame: where a camera must stand, keeping its direction, to see some objects throughout.
#pragma once

#include "core/scene/scene.h"

typedef struct {
    Vec3 target;
    double distance;
    double ortho_size; // for an orthographic camera
    double near, far;  // `far` also takes in the objects that are not framed
} Framing;

// `framed` has a flag for each of the scene's objects, and at least one is set.
bool scene_fit_camera(const Scene *scene, const bool *framed, Framing *framing, Error *error);
