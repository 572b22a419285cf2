// Accessors, decoded to tight arrays. Each is decoded once for each use, however often it is named.
#pragma once

#include "core/gltf/document.h"

// What an accessor is read as. Numbers are finite unless said otherwise.
typedef enum {
    USE_INDICES,    // int32_t, 0 or more
    USE_POINTS,     // Float3
    USE_DIRECTIONS, // Float3, which may be NaN or infinite
    USE_TANGENTS,   // Float4, likewise
    USE_UVS,        // Float2, with v upward; may be NaN or infinite
    USE_COLORS,     // Float4, sRGB-encoded, from 0 to 1
    USE_FOURS,      // Float4
    USE_MATRICES,   // 16 floats, by columns
    USE_KEYS,       // floats, any number to an element; they outlast the model's geometry
    USE_COUNT,
} AccessorUse;

typedef struct {
    const void *data; // NULL if `accessor` is, or after a failure
    int count;        // of elements: at least 1
    int width;        // numbers in an element
} Elements;

Elements gltf_accessor(Gltf *gltf, GltfItem *accessor, AccessorUse use);

// These give an accessor the `count` elements that a decompressor made, which must last until
// gltf_close. The values of a normalised accessor may still be whole numbers.
void gltf_substitute_indices(Gltf *gltf, GltfItem *accessor, const uint32_t *indices, int count);
void gltf_substitute_values(Gltf *gltf, GltfItem *accessor, Float4 *values, int count);
