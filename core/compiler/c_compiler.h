// Generated C to loaded code, through the system's C compiler or the cache.
#pragma once

#include "core/base/memory.h"

typedef struct {
    void *handle;
    int file; // in memory; it stays open, so that no other library gets its name
} Library;

typedef struct {
    int optimisation;       // as in -O1
    size_t max_frame_bytes; // a function that needs more of the stack is refused
} CompileOptions;

// Compiles for isa_current().
bool library_load(Library *library, const Bytes *source, CompileOptions options, Error *error);
void *library_symbol(const Library *library, const char *name, Error *error);

// Does nothing for all zeros.
void library_close(Library *library);
