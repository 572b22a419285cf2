// Looking at what already has an output's name, before anything is replaced.
#pragma once

#include <sys/stat.h>

#include "core/sequence/stamp.h"

// The files that a scene was read from, known by identity, so that links and ".." hide none.
typedef LIST(struct stat) InputFiles;

// Release them with free(inputs->items), after a failure too.
bool input_files_find(const Scene *scene, InputFiles *inputs, Error *error);

// Sets `*descriptor` to -1 if there is no such file or it is empty; otherwise the caller closes it.
// Fails if it is one of the inputs or not an ordinary file. `exists` may be NULL.
bool old_file_open(const char *path, const InputFiles *inputs, int *descriptor, bool *exists,
                   Error *error);

// Whether `mark` is in the first or last few hundred bytes.
bool old_file_has_mark(int descriptor, const char *mark);

// The error for someone else's work. `kind` is such as "an image".
bool old_file_refuse(const char *path, const char *kind, Error *error);

typedef struct {
    bool exists;
    StampScan scan;
} OldImage;

// Unless `thorough`, a PNG with a stamp is judged by its header and taken to be whole. `scratch` is
// reused from call to call.
bool old_image_read(const char *path, const InputFiles *inputs, bool thorough, Bytes *scratch,
                    OldImage *image, Error *error);
