// From effects to the scene's materials. Equal ones are made once.
#pragma once

#include "core/loader/effects.h"
#include "core/loader/model_values.h"

// The number of the material that draws a part with an effect, or -1.
int material_for(Loader *loader, const Effect *effect, const PartUse *use);

// Fills in Scene.materials, once the textures are built.
bool materials_finish(Loader *loader);

// Of all that decides a finished material's look.
Digest material_digest(const Loader *loader, int index);
