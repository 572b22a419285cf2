// What the shader tools have made before, in $XDG_CACHE_HOME/sonarfx. The folder is private to the
// user and bounded in size, and any number of processes and threads may share it. Where it cannot
// be written, nothing is kept, and the tools work in a private temporary folder.
#pragma once

#include <linux/limits.h>

#include "core/base/digest.h"

// Replaces the contents of `bytes`. False if the entry is missing or damaged.
bool cache_get(Digest key, Bytes *bytes);

// A failure only means that the work is done again next time.
void cache_put(Digest key, const void *bytes, size_t size);

// A new, empty, private folder for a tool's files. Removing it removes all that is in it.
bool cache_make_workspace(char folder[PATH_MAX], Error *error);
void cache_remove_workspace(const char *folder);

// Writes `name`, which may have folders in it, within a workspace.
bool cache_write_file(const char *folder, const char *name, const void *bytes, size_t size,
                      Error *error);
