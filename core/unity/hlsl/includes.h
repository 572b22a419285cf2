// The files that are built into the program in the place of Unity's: include files, and stand-ins
// for its own shaders.
#pragma once

#include "core/shader/text/source.h"

// What their paths begin with.
#define BUILT_IN_FOLDER "<sonarfx>/"

static inline bool file_is_built_in(const char *path) {
    return strncmp(path, BUILT_IN_FOLDER, strlen(BUILT_IN_FOLDER)) == 0;
}

// The one with this name, in any letter case. Its `text` is NULL if there is none.
SourceText built_in_file(const char *name);

// For Source.find_elsewhere: looks from the project's folder, and then among the built-in files.
IncludeFinder find_unity_include;
