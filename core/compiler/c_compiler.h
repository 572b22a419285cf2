// Generated C to loaded code, through the system's C compiler or the cache.
#pragma once

#include "core/base/memory.h"

typedef struct {
    void *handle;
    int file; // in memory; it stays open, so that no other library gets its name
} Library;

// Compiles for isa_current(). A function whose stack frame would be over `max_frame_bytes` is
// refused.
bool library_load(Library *library, const Bytes *source, size_t max_frame_bytes, Error *error);
void *library_symbol(const Library *library, const char *name, Error *error);

// Does nothing for all zeros.
void library_close(Library *library);
