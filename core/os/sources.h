// The files that an asset was made from: their paths, and one digest of their contents.
#pragma once

#include "core/base/digest.h"

// All zeros is an empty record.
typedef struct {
    LIST(const char *) paths; // in the order of reading
    Digest digest;            // of the contents in that order; paths play no part
    Arena arena;              // holds the paths
} Sources;

// file_read, for a file that then counts as a source.
bool sources_read(Sources *sources, const char *path, size_t limit, Bytes *bytes, Error *error);

// Records a file that something else reads, without holding it in memory.
bool sources_add_file(Sources *sources, const char *path, size_t limit, Error *error);

// For a reader that adds the contents to the digest itself.
bool sources_add_path(Sources *sources, const char *path, Error *error);

void sources_free(Sources *sources);
