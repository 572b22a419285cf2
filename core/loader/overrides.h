// --set, as edits to the scene's JSON before it is read. origin.h describes patches.
#pragma once

#include "core/loader/document.h"

bool overrides_apply(Loader *loader, cJSON *scene);

// A copy of the object `original`, which is from `origin`, with the patch's changes.
const cJSON *patch_apply(Loader *loader, const Node *patch, const cJSON *original,
                         const Origin *origin);
