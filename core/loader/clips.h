// Reads an object's `animation`: the clips of its model that it plays.
#pragma once

#include "core/loader/document.h"

// `playback` has its model. `digest` is given all that decides the pose.
bool clips_read(Loader *loader, const Node *animation, Playback *playback, Digest *digest);
