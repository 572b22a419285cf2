// The one rule for every file that a command replaces or removes. Without `force`, it must be
// absent, broken, or an unaltered file of ours that is of the same kind and holds no more than the
// new one. A still may be smaller than the still that it replaces. A file that the scene reads is
// never replaced.
#pragma once

#include <sys/stat.h>

#include "core/output/inspect.h"

// Any thread of a parallel loop may use it.
typedef struct {
    bool force;
    LIST(struct stat) inputs; // known by identity, so that links and ".." hide none
    InspectMemory *memory;    // one for each thread
} OverwriteCheck;

// `scene` may be NULL. Release it after a failure too.
bool overwrite_check_create(OverwriteCheck *check, const Scene *scene, bool force, Error *error);
void overwrite_check_free(OverwriteCheck *check);

// Changes whenever a file is written or replaced. 0 stands for no file.
typedef uint64_t FileVersion;

// Fails if `next` may not replace what is at `path`. Unless NULL, `*approved` starts as 0 and keeps
// the version that passed, so that asking again before the rename reads only a changed file.
// Processes that may race for one name ask again while they hold output_file_lock_name().
bool overwrite_check(const OverwriteCheck *check, const char *path, const Contents *next,
                     FileVersion *approved, Error *error);

// The two halves of overwrite_check, for a caller that has another use for what is found. The first
// fails for an input, a folder, a pipe or a device; `version` may be NULL.
bool overwrite_inspect(const OverwriteCheck *check, const char *path, OutputKind kind,
                       ExistingFile *found, FileVersion *version, Error *error);
bool overwrite_permit(const OverwriteCheck *check, const char *path, const ExistingFile *found,
                      const Contents *next, Error *error);
