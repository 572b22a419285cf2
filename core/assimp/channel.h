// Sending plain data from a child process to its parent.
#pragma once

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
