// Filling in the PARAM_MODEL rows that a scene leaves out, from the material of a model's part.
#pragma once

#include "core/loader/library.h"

// A part of a mesh, and how its object draws it.
typedef struct {
    const MeshAsset *asset; // NULL for an effect that draws no mesh
    size_t part;
    Blend blend;
    Cull cull;
    bool sets_blend; // the object chose it, so the model's alpha mode does not count
} PartUse;

// The numbers, colours and switches. `builder` holds the effect's settings. *takes_color tells
// whether the base colour was among them, and so whether vertex colours count.
bool model_values_apply(Loader *loader, const PartUse *use, const ParamTable *table,
                        Builder builder, bool *takes_color);

// The map that takes the place of a texture row's picture. False if there is none.
bool model_texture_for(const PartUse *use, const ParamTable *table, Builder builder,
                       const Param *row, ModelTexture *texture);

// Whether the surface's alpha is drawn, by blending or by a cut-off.
bool shows_alpha(const PartUse *use, const ParamTable *table, Builder builder);
