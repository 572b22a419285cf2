// The scene's audio, frame rate and length.
#pragma once

#include "core/loader/document.h"

// Loads the audio and fills in the Scene's times. `root` has been read into `keys`.
bool timing_read(Loader *loader, const Node *root, const SceneKeys *keys);
