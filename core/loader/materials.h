// From effects to the scene's materials. Equal ones are made once.
#pragma once

#include "core/loader/effects.h"

// The number of the material that draws an asset's part `index` with an effect, or -1.
int material_for(Loader *loader, const Effect *effect, const MeshAsset *asset, size_t index);

// Fills in Scene.materials, once the textures are built.
bool materials_finish(Loader *loader);

// Of all that decides a finished material's look.
Digest material_digest(const Loader *loader, int index);
