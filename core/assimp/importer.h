// The child's half of assimp_run: loading the library and keeping it within limits.
#pragma once

#include "core/assimp/job.h"

// Sets limits on the whole process and frees nothing, so only a process that is about to end may
// call it.
bool assimp_import(const AssimpJob *job, const struct aiScene **scene, Error *error);

// Whether the system can grant what assimp is allowed. If not, a failure is no proof of damage.
bool assimp_has_memory(Error *error);
