// The camera, lights, background, fog and post-processing, made ready for scene_setting.
#pragma once

#include "core/scene/draft.h"

// `draft` holds the SceneKeys that were read from `root`. This adds the lights to it.
bool setting_read(Loader *loader, const Node *root, Draft draft);

Draft setting_light(Draft draft, int index);
