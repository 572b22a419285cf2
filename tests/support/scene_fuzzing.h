// What the fuzzers of scenes and of --set share.
#pragma once

#include "core/loader/load.h"

// The input as a string to be released with free(). It is NULL if the input could name a file
// outside the working folder.
char *fuzzed_text(const uint8_t *data, size_t size);

// Loads a scene in an empty folder, once stopping at the first error and once going on, and aborts
// if the two disagree. A small scene is then drawn.
void fuzz_load_and_draw(SceneSource source);
