// Allocation that checks for overflow and reports failure. Blocks are released with free().
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "core/base/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { CACHE_LINE = 64 }; // bytes; also the widest vector

// Zeroed memory. A count of 0 gives a valid block.
void *memory_new(size_t count, size_t size, Error *error);

// Uninitialised memory that starts on a cache line.
void *memory_aligned(size_t count, size_t size, Error *error);

// A growing array; all zeros is an empty one. Release it with free(list.items).
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

typedef LIST(uint8_t) Bytes;

// Makes room for `total` items in all. On failure the list is unchanged.
#define list_reserve(list, total, error)                                                           \
    ((size_t)(total) <= (list)->capacity ||                                                        \
     memory_grow(&(list)->items, &(list)->capacity, total, sizeof(__typeof__(*(list)->items)),     \
                 error))

#define list_append(list, item, error)                                                             \
    (list_reserve(list, (list)->count + 1, error) &&                                               \
     ((list)->items[(list)->count++] = (item), true))

// For a list of pointers: appends one to a new, zeroed item, which stays put as the list grows.
#define list_append_new(list, error)                                                               \
    (list_reserve(list, (list)->count + 1, error) &&                                               \
     ((list)->items[(list)->count] = memory_new(1, sizeof **(list)->items, error)) &&              \
     ++(list)->count)

#define list_extend(list, more, more_count, error)                                                 \
    ((more_count) == 0 ||                                                                          \
     (list_reserve(list, (list)->count + (more_count), error) &&                                   \
      (memcpy((list)->items + (list)->count, more, (more_count) * sizeof *(list)->items),          \
       (list)->count += (more_count), true)))

bool memory_grow(void *items_pointer, size_t *capacity, size_t total, size_t size, Error *error);

// Working memory that only grows; all zeros is an empty one.
typedef struct {
    void *block;
    size_t size;
} Scratch;

// At least `size` bytes that start on a cache line. They are zeros when new, and else as left.
void *scratch_reserve(Scratch *scratch, size_t size, Error *error);

// Takes the next bytes of a file or a stream.
typedef bool ByteSink(void *context, const void *bytes, size_t size, Error *error);

// `bytes_list` is a Bytes, so that this serves as a ByteSink.
bool bytes_append(void *bytes_list, const void *bytes, size_t size, Error *error);

// Many allocations that are released together; all zeros is an empty arena.
typedef struct {
    struct ArenaBlock *newest;
} Arena;

// Zeroed memory that starts on a 16-byte boundary.
void *arena_new(Arena *arena, size_t count, size_t size, Error *error);
char *arena_format(Arena *arena, Error *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void arena_free(Arena *arena);
