// The scene's meshes and textures. Each is loaded once, however often it is named.
#pragma once

#include "core/loader/read.h"

bool library_names_model(const Node *mesh);
const StoredModel *library_model(Loader *loader, const Node *mesh);

// The parts that draw a model in one way. Errors are about `mesh`.
const MeshAsset *library_model_parts(Loader *loader, const Node *mesh, const StoredModel *file,
                                     const PartOptions *options);

// Frees what only library_model_parts needs.
void library_release_models(Loader *loader);

// A built-in mesh is only measured, and is empty until it is built.
MeshAsset *library_shape(Loader *loader, const Node *mesh);

// One of the maps of a model's material.
typedef struct {
    const StoredModel *file;
    int image;
    TextureFilter filter;
    UvMapping mapping;
} ModelTexture;

// The texture is empty until it is built. `own`, unless it is NULL, takes the place of the chosen
// picture, and of the wrap and the filter if they were not chosen.
const StoredTexture *library_texture(Loader *loader, const TextureChoice *choice, bool decodes,
                                     bool premultiplies, const ModelTexture *own);

// A model's material that is drawn but was not found. It is reported with the textures.
bool library_add_missing(Loader *loader, const ModelMaterial *material);

// Has the choice's file read with the others, even though nothing is drawn with it.
bool library_check_texture(Loader *loader, const TextureChoice *choice);

// The image of a colour, a pattern or a file, at once. `digest` tells it from any other.
bool library_choice_image(const TextureChoice *choice, Image *image, Sources *sources,
                          Digest *digest, Error *error);

bool library_build_shapes(Loader *loader);
bool library_build_textures(Loader *loader);
