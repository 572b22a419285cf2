// A release that draws some scenes differently must make their old frames stale, and no others.
#pragma once

#include "core/base/digest.h"
#include "core/scene/scene.h"

// Adds the name of each change of pixels since 1.0 that can touch this finished scene.
bool digest_add_looks(Digest *digest, const Scene *scene, Error *error);
