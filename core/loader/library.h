// The scene's meshes and textures. Each is loaded once, however often it is named.
#pragma once

#include "core/loader/read.h"

// A model is loaded at once. A built-in mesh is only measured, and is empty until it is built.
const MeshAsset *library_mesh(Loader *loader, const Node *mesh);

// The texture is empty until it is built. With a `part` of the asset, the part's picture takes
// the place of the chosen one.
const StoredTexture *library_texture(Loader *loader, const TextureChoice *choice, bool decodes,
                                     const MeshAsset *asset, const ModelPart *part);

// Has the choice's file read with the others, even though nothing is drawn with it.
bool library_check_texture(Loader *loader, const TextureChoice *choice);

bool library_build_shapes(Loader *loader);
bool library_build_textures(Loader *loader);
