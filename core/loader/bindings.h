// From a builder that has been read to the struct and the Animation that a Scene keeps.
#pragma once

#include "core/loader/builder.h"

// The table's colours, in sections too, from sRGB to the scene's colour space.
void builder_decode_colors(const Loader *loader, const ParamTable *table, void *fields);

// Makes the Animation of a builder's first `size` bytes, or NULL if they have none, and sets
// `fields` to their values at the scene's start. This checks that tracks stay in range, and closes
// an exact loop. `effect` is the effect whose settings these are, if any.
bool builder_animate(Loader *loader, Builder builder, size_t size, const EffectType *effect,
                     void *fields, const Animation **animation);
