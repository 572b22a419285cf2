// From the scene's `objects` to one SceneObject for each part of each copy.
#pragma once

#include "core/loader/effects.h"

// The objects as they are listed, before their copies are made.
typedef struct {
    struct ListedObject *items;
    size_t count;
    double expanded_count, triangle_count;
} ObjectList;

// This applies the limits on objects and triangles. `camera_effect` may be NULL.
bool objects_read(Loader *loader, const Node *objects, const Effect *camera_effect,
                  ObjectList *list);

// Fills in Scene.objects, once meshes and materials are finished, and adds them to a digest.
bool objects_expand(Loader *loader, const ObjectList *list, Digest *digest);
