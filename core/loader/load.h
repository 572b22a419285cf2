// From a JSON file to a Scene.
#pragma once

#include "core/loader/source.h"
#include "core/scene/scene.h"

// On failure `error` is the first error.
Scene *scene_load(const SceneSource *source, Error *error);
void scene_free(Scene *scene);
