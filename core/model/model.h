// Model files: OBJ, glTF, GLB and FBX, told apart by their extension in any letter case.
#pragma once

#include "core/mesh/mesh.h"
#include "core/os/sources.h"

typedef struct {
    LIST(ModelPart) parts;    // at least one
    LIST(Image *) images;     // what the parts' textures point to
    LIST(const char *) notes; // for the user: what the model is drawn without
    Sources sources;          // the file itself first, then its libraries, buffers and images
    Arena arena;
} Model;

// Messages name the file. On failure nothing is left to free.
bool model_load(Model *model, const char *path, Error *error);
void model_free(Model *model);
