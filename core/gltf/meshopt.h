// EXT_meshopt_compression.
#pragma once

#include "core/gltf/document.h"

// `json` is the view's extension, and `packed` the bytes that it points to.
ByteSpan gltf_meshopt_decode(Gltf *gltf, const GltfItem *view, const cJSON *json, ByteSpan packed);
