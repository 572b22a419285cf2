// The limit on the pictures that a frame takes of itself, for Unity's GrabPass.
#pragma once

#include "core/loader/loader.h"

// Refuses a scene that needs more than MAX_CAPTURES when all its objects are in view.
bool captures_check(Loader *loader);
