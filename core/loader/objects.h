// Reads the scene's `objects`, and finds their parents.
#pragma once

#include "core/loader/effects.h"
#include "core/loader/object_list.h"

// This applies the limits on objects and triangles. `camera_effect` may be NULL. `objects` must
// outlive the list.
bool objects_read(Loader *loader, const Node *objects, const Effect *camera_effect,
                  ObjectList *list);
