// Writing a file so that it has its name only when it is whole. Until then it is a hidden
// ".sonarfx-*.tmp" in the same folder. A symbolic link is kept, and its target is written.
#pragma once

#include <linux/limits.h>

#include "core/base/memory.h"

// It must not be moved while it is open.
typedef struct OutputFile {
    int descriptor;
    char path[PATH_MAX], temporary[PATH_MAX]; // `path` is that of a link's target
    int name_lock;                            // a descriptor, or -1
    char name_lock_path[PATH_MAX];
    size_t waiting;
    uint8_t *buffer; // bytes wait here until they make a whole extent
    struct OutputFile *next;
} OutputFile;

// Makes any missing folders. Refuses a path that is a folder, a pipe or a device.
bool output_file_open(OutputFile *file, const char *path, Error *error);

// `file` is an OutputFile, so that this serves as a ByteSink.
bool output_file_write(void *file, const void *bytes, size_t size, Error *error);

// Waits until no other process holds this lock for the same path, and holds it until the file is
// closed. Where the file system has no locks, it does nothing.
void output_file_lock_name(OutputFile *file);

// Ends every successful open. If `keep`, the file takes its name, replacing what had it. Otherwise
// it is removed, `error` is left alone and the result is false:
//     return output_file_open(&file, path, error) &&
//            output_file_close(&file, write_report(&file, error), error);
bool output_file_close(OutputFile *file, bool keep, Error *error);

// For files that must change together. Staging ends an open as output_file_close does, but the file
// keeps a temporary name. Committing, if `keep`, then names all staged files, and no signal can
// interrupt it. Otherwise it removes them, leaves `error` alone and returns false.
bool output_file_stage(OutputFile *file, bool keep, Error *error);
bool output_files_commit(bool keep, Error *error);

// Makes the folders and proves that `path` can be written, without touching it. It also removes
// the temporary files that killed processes have left in that folder.
bool output_file_prepare(const char *path, Error *error);

// A file that is already gone is no failure.
bool output_file_remove(const char *path, Error *error);

// Removes every open or staged file and halts any thread that would open or close one. For a
// process that is about to end; it may be called from a signal handler.
void output_files_abandon(void);

// Writes all of the bytes to a stream that is already open, such as a pipe.
bool output_stream_write(int descriptor, const char *name, const void *bytes, size_t size,
                         Error *error);
