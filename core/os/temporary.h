// The names of temporary files, ".sonarfx-TAG-SERIAL.tmp", and removing those of killed processes.
#pragma once

#include <linux/limits.h>
#include <stdbool.h>

// Each kind shows in its own way whether its owner still runs.
typedef enum {
    TEMPORARY_OPEN,   // its writer holds a lock on it
    TEMPORARY_STAGED, // closed, as there may be more than descriptors; its name has the process id
    TEMPORARY_LOCK,   // locked, and the same name for every process that writes `path`
} TemporaryKind;

// A name in the folder of `path`. False, with errno set, if there is none.
bool temporary_name(const char *path, TemporaryKind kind, char name[PATH_MAX]);

// Removes the abandoned temporary files in the folder of `path`.
void temporary_sweep(const char *path);
