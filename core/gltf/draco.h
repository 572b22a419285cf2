// KHR_draco_mesh_compression.
#pragma once

#include "core/gltf/document.h"

// Gives the accessors of all compressed primitives their values.
void gltf_decode_draco(Gltf *gltf);
