// The camera, lights, background, fog and post-processing, made ready for scene_frame_state.
#pragma once

#include "core/loader/builder.h"

// `builder` holds the SceneKeys that were read from `root`. This adds the lights to it.
bool frame_state_read(Loader *loader, const Node *root, Builder builder);

Builder frame_state_light(Builder builder, int index);
