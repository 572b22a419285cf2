// The programs that shaders need: glslang, spirv-val and the C compiler.
#pragma once

#include <linux/limits.h>

#include "core/base/digest.h"

enum { TOOL_MAX_ARGUMENTS = 96 };

typedef struct {
    char path[PATH_MAX];
} Tool;

// Looks along PATH, and adds the file's identity to a cache key, without running it. The failure
// names the program and its Debian package.
bool tool_find(Tool *tool, const char *name, const char *package, Digest *key, Error *error);

// Runs it in `folder`. `arguments` come after the program's name and end with NULL. `log` gets what
// it printed on both streams, and a NUL. Fails only if it cannot start or is killed.
bool tool_run(const Tool *tool, const char *const *arguments, const char *folder, Bytes *log,
              bool *succeeded, Error *error);
