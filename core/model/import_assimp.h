// The child's half of an import.
#pragma once

#include <assimp/scene.h>

#include "core/model/gltf.h"
#include "core/model/import.h"

// Sets limits on the whole process and frees nothing, so only a process that is about to end may
// call it. Messages do not name the file.
bool import_with_assimp(const char *path, ImportFormat format, ModelBuilder *draft, Error *error);

// Flattens assimp's nodes and materials into a draft. `gltf` is NULL for FBX.
bool import_convert(const struct aiScene *scene, const Gltf *gltf, ModelBuilder *draft,
                    Error *error);

// Whether the system can grant what assimp is allowed. If not, a failure is no proof of damage.
bool import_has_memory(Error *error);
