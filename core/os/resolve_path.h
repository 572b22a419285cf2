// Finding the files that a model names. Its maker's system may have written backslashes, ignored
// letter case, or given a path that exists only there.
#pragma once

#include "core/base/memory.h"

// Looks for `name` from the folder that holds `owner`, and then for its last part in that folder.
// *found is NULL if neither exists.
bool resolve_path(Arena *arena, const char *owner, const char *name, const char **found,
                  Error *error);
