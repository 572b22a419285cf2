// What a reader makes of a model file, before textures are loaded and meshes are cut. Its lists
// hold no pointers, so that it can be sent from one process to another.
#pragma once

#include "core/mesh/soup.h"

// A stretch of the draft's `data`. A NUL follows it.
typedef struct {
    size_t start, size;
} Blob;

// A material.
typedef struct {
    Color color;         // sRGB-encoded
    Blob texture_name;   // as the file gives it, relative to the model; empty without a texture
    Blob embedded;       // the texture's file, if the model holds it
    Affine uv_map;       // takes (u, v, 0) to the place in the texture
    TextureWrap wrap[2]; // along u and v
    TextureFilter filter;
} Surface;

// All zeros is an empty draft.
typedef struct {
    Soup soup;
    LIST(Surface) surfaces;
    LIST(Blob) buffer_paths; // the other files that an importer read
    Bytes data;
} ModelBuilder;

static inline Surface surface_plain(void) {
    return (Surface){.color = {1, 1, 1, 1}, .uv_map = {.x.x = 1, .y.y = 1}};
}

static inline const char *builder_text(const ModelBuilder *draft, Blob blob) {
    return (const char *)draft->data.items + blob.start;
}

bool builder_add_blob(ModelBuilder *draft, const void *bytes, size_t size, Blob *blob,
                      Error *error);
void builder_free(ModelBuilder *draft);
