// Reading a file with assimp. A damaged file can make it hang, crash or take all memory, so it runs
// in a child process with limits, which sends back what was made of its scene.
#pragma once

#include <assimp/scene.h>
#include <stdio.h>

#include "core/base/memory.h"

// One end of the pipe. Both ends run the same code, so they cannot disagree about the order.
typedef struct {
    FILE *stream;
    bool sending;
    Error *error;
} Channel;

// Sends the bytes, or overwrites them with those that were sent.
bool channel_transfer(Channel *channel, void *bytes, size_t size);

// `pointer` is the address of a pointer to `count` items, which has itself been transferred. If it
// is not NULL, the receiver gets the items in `arena`, and the pointer leads to them.
bool channel_transfer_array(Channel *channel, Arena *arena, void *pointer, size_t count,
                            size_t size);

// The same for a string.
bool channel_transfer_text(Channel *channel, Arena *arena, const char **text);

// The receiver's list is empty before.
#define channel_transfer_list(channel, list)                                                       \
    (channel_transfer(channel, &(list)->count, sizeof(list)->count) &&                             \
     (list_reserve(list, (list)->count, (channel)->error) || ((list)->count = 0, false)) &&        \
     channel_transfer(channel, (list)->items, (list)->count * sizeof *(list)->items))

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

// assimp is shown no other file. Messages do not name the file.
bool assimp_run(const AssimpJob *job, Error *error);
