// glTF 2.0, as JSON or as GLB.
#pragma once

#include "core/model/model.h"

// Fills a model that has only its path, with the file's default scene. Messages name the file.
bool gltf_read(Model *model, Error *error);
