// Reading glTF and FBX with assimp. A damaged file can make it hang, crash or take all memory, so
// it runs in a child process with limits, which sends back a draft.
#pragma once

#include "core/model/model_builder.h"
#include "core/os/sources.h"

typedef enum { IMPORT_GLTF, IMPORT_FBX } ImportFormat;

// Messages name the file.
bool import_read(const char *path, ImportFormat format, ModelBuilder *draft, Sources *sources,
                 Error *error);
