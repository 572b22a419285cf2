// A file for assimp, and what to make of its scene.
#pragma once

#include <assimp/scene.h>

#include "core/assimp/channel.h"

typedef struct {
    const struct aiScene *scene;
    int version; // of the library: 502 for 5.2
} AssimpScene;

typedef struct {
    const char *alias; // the file's name for assimp, whose extension picks the importer
    const uint8_t *bytes;
    size_t size;
    void *result;
    // Runs in the child, which frees nothing and may start no parallel loop.
    bool (*convert)(const AssimpScene *scene, void *result, Error *error);
    // Runs at both ends.
    bool (*transfer)(Channel *channel, void *result);
} AssimpJob;
