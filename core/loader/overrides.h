// --set, as edits to the scene's JSON before it is read.
//
// Where a PATH goes on beyond what the scene spells out (into a default, an effect's name or file,
// a texture's path, a colour's string), it makes a patch: an object of the changes, with any value
// that stood there as its member "extends". Whoever reads that place applies the patch.
#pragma once

#include "core/loader/json.h"

bool overrides_apply(Loader *loader, cJSON *scene);

bool is_patch(const cJSON *json);

// The value that a patch displaced; NULL if there was none, or if this is no patch.
const cJSON *patch_base(const cJSON *json);

// A copy of the object `original` with the patch's changes.
const cJSON *patch_apply(Loader *loader, const Node *patch, const cJSON *original);

// The part of a vector or colour that a step of a PATH names: 0 to 3, x to w or r to a. Else -1.
int patch_part(const char *key);
