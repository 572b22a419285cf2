// What is read from a glTF file's JSON beside assimp: whether assimp can read it, and its nodes'
// transforms, which assimp composes in single precision, with roundings that differ between CPUs.
#pragma once

#include <cjson/cJSON.h>

#include "core/base/memory.h"
#include "core/math/vector.h"

typedef LIST(const cJSON *) GltfItems; // by number

typedef struct {
    bool binary;
    const cJSON *roots; // the scene's list of node numbers
    GltfItems nodes, accessors;
} Gltf;

// `file` is followed by a NUL. Only an import's child process calls this, so nothing frees it.
bool gltf_parse(Gltf *gltf, const Bytes *file, Error *error);

// The node that an entry of `roots` or of a node's children stands for, or NULL.
const cJSON *gltf_node(const Gltf *gltf, const cJSON *number);
const cJSON *gltf_children(const cJSON *node);
Affine gltf_transform(const cJSON *node);

// Turns %20 and the like into bytes.
char *gltf_decode_uri(Arena *arena, const char *uri, Error *error);
