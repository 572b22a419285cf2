// What one object draws: its mesh, the clips and hidden nodes of a model, and each part's material.
#pragma once

#include "core/loader/effects.h"
#include "core/loader/object_list.h"

// Fills in the object's asset, instance and styles, and the defaults of `blend` and `reflect` in
// its keys. `camera_effect` may be NULL.
bool object_mesh_read(Loader *loader, ObjectKeys *keys, const Effect *camera_effect,
                      ListedObject *object);
