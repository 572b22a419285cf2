// The scene's `passes`.
#pragma once

#include "core/loader/document.h"

// Fills in the Scene's AOVs. A lone data pass also decides its format. That and the times
// must have been read.
bool passes_read(Loader *loader, const Node *passes);

// The default adds nothing.
void passes_digest(const Scene *scene, Digest *digest);
