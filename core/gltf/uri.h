// The two kinds of URI in a glTF file: data in base64, and the name of another file.
#pragma once

#include "core/gltf/document.h"

bool uri_holds_data(const char *uri);

// The bytes of a data URI, in `arena`.
ByteSpan gltf_uri_data(Gltf *gltf, const GltfItem *item, const char *uri, Arena *arena);

// The name with %20 and the like turned into bytes, or NULL.
const char *gltf_uri_name(Gltf *gltf, const char *uri);
