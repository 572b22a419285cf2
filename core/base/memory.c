#include "core/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// Large blocks ask for huge pages, which take far fewer faults to fill. It is only a hint.
static void *checked(void *block, size_t size, Error *error) {
    enum { LARGE = 4 << 20 };
    if (!block)
        (void)fail_memory(error);
    if (block && size >= LARGE) {
        const size_t into_page = (uintptr_t)block % getpagesize();
        madvise((char *)block - into_page, size + into_page, MADV_HUGEPAGE);
    }
    return block;
}

// Saturates at a size that no allocator grants, yet that leaves room for a header.
static size_t total_bytes(size_t count, size_t size) {
    const size_t too_many = PTRDIFF_MAX / 2;
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > too_many)
        return too_many;
    return bytes ? bytes : 1;
}

void *memory_new(size_t count, size_t size, Error *error) {
    return checked(calloc(1, total_bytes(count, size)), count * size, error);
}

void *memory_aligned(size_t count, size_t size, Error *error) {
    const size_t lines = (total_bytes(count, size) + CACHE_LINE - 1) / CACHE_LINE;
    return checked(aligned_alloc(CACHE_LINE, lines * CACHE_LINE), count * size, error);
}

bool memory_grow(void *items_pointer, size_t *capacity, size_t total, size_t size, Error *error) {
    enum { MIN_GROWTH = 128 }; // bytes
    const size_t roomy = *capacity + *capacity / 2 + MIN_GROWTH / size;
    const size_t wanted = total > roomy ? total : roomy;
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    items = checked(realloc(items, total_bytes(wanted, size)), wanted * size, error);
    if (!items)
        return false;
    memcpy(items_pointer, &items, sizeof items);
    *capacity = wanted;
    return true;
}

void *scratch_reserve(Scratch *scratch, size_t size, Error *error) {
    if (size > scratch->size) {
        free(scratch->block);
        scratch->block = memory_aligned(size, 1, error);
        scratch->size = scratch->block ? size : 0;
        if (scratch->block)
            memset(scratch->block, 0, size);
    }
    return scratch->block;
}

bool bytes_append(void *bytes_list, const void *bytes, size_t size, Error *error) {
    Bytes *list = bytes_list;
    if (!list_reserve(list, list->count + size, error))
        return false;
    if (size > 0)
        memcpy(list->items + list->count, bytes, size);
    list->count += size;
    return true;
}

struct ArenaBlock {
    struct ArenaBlock *older;
    size_t used, size;
    _Alignas(16) uint8_t bytes[];
};

void *arena_new(Arena *arena, size_t count, size_t size, Error *error) {
    // Blocks double in size, so that the many arenas that hold only a name or two stay small.
    enum { MIN_BLOCK = 256, MAX_BLOCK = 64 * 1024 };
    const size_t bytes = (total_bytes(count, size) + 15) & ~(size_t)15;
    struct ArenaBlock *block = arena->newest;
    if (!block || block->size - block->used < bytes) {
        const size_t doubled = block ? 2 * block->size : MIN_BLOCK;
        const size_t usual = doubled < MAX_BLOCK ? doubled : MAX_BLOCK;
        const size_t block_size = bytes > usual ? bytes : usual;
        block = memory_new(1, sizeof *block + block_size, error);
        if (!block)
            return NULL;
        block->older = arena->newest;
        block->size = block_size;
        arena->newest = block;
    }
    block->used += bytes;
    return block->bytes + block->used - bytes;
}

char *arena_format(Arena *arena, Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_new(arena, size, 1, error);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

void arena_free(Arena *arena) {
    while (arena->newest) {
        struct ArenaBlock *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}
