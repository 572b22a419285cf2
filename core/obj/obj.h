// Wavefront OBJ files and their MTL material libraries. Objects and groups become nodes.
#pragma once

#include "core/model/model.h"

// Fills a model that has only its path. Messages name the file and the line.
bool obj_read(Model *model, Error *error);
