// Model files: OBJ, glTF, GLB and FBX, told apart by their extension in any letter case.
#pragma once

#include "core/model/model.h"

bool path_names_model(const char *path);

// Messages name the file. On failure nothing is left to free; else release it with model_free.
bool model_load(Model *model, const char *path, Error *error);
