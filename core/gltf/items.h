// Turning a glTF file's numbered items into the model's. Each function gives the model's index, and
// reads the item only the first time. An absent item, or a failure, gives MODEL_NONE.
#pragma once

#include "core/gltf/document.h"

int gltf_mesh(Gltf *gltf, GltfItem *item);

// An absent one gives the default material.
int gltf_material(Gltf *gltf, GltfItem *item);

// Sets the image and the sampler of `map` from a texture.
void gltf_texture(Gltf *gltf, const GltfItem *texture, MaterialMap *map);

// Reads the default scene's nodes, with their meshes, skins and cameras.
void gltf_read_scene(Gltf *gltf);

// Reads the animations of those nodes.
void gltf_read_animations(Gltf *gltf);
