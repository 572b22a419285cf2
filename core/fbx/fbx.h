// FBX 2011 and later, binary or text, through assimp. A model is turned so that y is up, and keeps
// the file's own units.
#pragma once

#include "core/model/model.h"

// Fills a model that has only its path. Messages name the file.
bool fbx_read(Model *model, Error *error);
