#include "core/assimp/channel.h"

bool channel_transfer(Channel *channel, void *bytes, size_t size) {
    return size == 0 || (channel->sending ? fwrite(bytes, size, 1, channel->stream)
                                          : fread(bytes, size, 1, channel->stream));
}

bool channel_transfer_array(Channel *channel, Arena *arena, void *pointer, size_t count,
                            size_t size) {
    void *items;
    memcpy(&items, pointer, sizeof items);
    if (!items)
        return true;
    if (!channel->sending && !(items = arena_new(arena, count, size, channel->error)))
        return false;
    memcpy(pointer, &items, sizeof items);
    return channel_transfer(channel, items, count * size);
}

bool channel_transfer_text(Channel *channel, Arena *arena, const char **text) {
    size_t size = channel->sending && *text ? strlen(*text) + 1 : 0;
    return channel_transfer(channel, &size, sizeof size) &&
           channel_transfer_array(channel, arena, text, size, 1);
}
