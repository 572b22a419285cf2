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

// The image of a colour, a pattern or a file, at once. `digest` tells it from any other.
bool library_choice_image(const TextureChoice *choice, Image *image, Sources *sources,
                          Digest *digest, Error *error);

bool library_build_shapes(Loader *loader);
bool library_build_textures(Loader *loader);
