// A file for assimp, and what to make of its scene.
#pragma once

#include <assimp/scene.h>

#include "core/assimp/channel.h"

// The first two functions run in the child, which frees nothing and may start no parallel loop.
typedef struct {
    const char *alias; // the file's name for assimp, whose extension picks the importer
    uint8_t *bytes;
    size_t size;
    void *context;
    // May be NULL. It may edit the child's copy of the bytes. `version` is 502 for assimp 5.2.
    void (*prepare)(void *context, int version, uint8_t *bytes, size_t size);
    bool (*convert)(void *context, const struct aiScene *scene, Error *error);
    bool (*transfer)(void *context, Channel *channel); // runs at both ends
} AssimpJob;
