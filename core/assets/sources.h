// The files that an asset was made from: their paths, and one digest of their contents.
#pragma once

#include "core/base/memory.h"

// All zeros is an empty record.
typedef struct {
    LIST(const char *) paths; // in the order of reading
    uint8_t digest[16];       // of the contents in that order; paths play no part
    Arena arena;              // holds the paths
} Sources;

// file_read, for a file that then counts as a source.
bool sources_read(Sources *sources, const char *path, size_t limit, Bytes *bytes, Error *error);

// Records a file whose contents are already in memory.
bool sources_add(Sources *sources, const char *path, const void *bytes, size_t size, Error *error);

// Records a file of any size without holding it in memory.
bool sources_add_open(Sources *sources, const char *path, int descriptor, Error *error);

void sources_free(Sources *sources);
