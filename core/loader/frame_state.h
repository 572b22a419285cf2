// The camera, lights, background, fog and post-processing, made ready for scene_frame_state.
#pragma once

#include "core/loader/builder.h"

// `builder` holds the SceneKeys that were read from `root`. This adds the lights to it.
bool frame_state_read(Loader *loader, const Node *root, Builder builder);

// Fails if the camera is impossible at some frame. frame_state_read does this itself, unless the
// camera needs the objects.
bool frame_state_try_camera(Loader *loader, const Node *root);

Builder frame_state_light(Builder builder, int index);
