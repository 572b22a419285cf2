// The camera, lights, background, fog and post-processing, made ready for scene_frame_state.
#pragma once

#include "core/loader/builder.h"

// `draft` holds the SceneKeys that were read from `root`. This adds the lights to it.
bool setting_read(Loader *loader, const Node *root, Builder draft);

Builder setting_light(Builder draft, int index);
