// From the listed objects to one SceneObject for each part of each copy.
#pragma once

#include "core/loader/object_list.h"

// Fills in Scene.objects, once meshes and materials are finished, and adds them to a digest.
bool copies_make(Loader *loader, ObjectList *list, Digest *digest);

// The space of what is referred to, which has just one copy. Meshes must be finished.
bool copies_attachment(Loader *loader, Reference reference, Attachment *attachment);
