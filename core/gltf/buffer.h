// The bytes of buffers and buffer views.
#pragma once

#include "core/gltf/document.h"

// Decompressed, if the view has EXT_meshopt_compression. `view` may be NULL after a failure.
ByteSpan gltf_view_bytes(Gltf *gltf, GltfItem *view);
