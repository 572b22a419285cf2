// The memory in which a thread draws a band. It belongs to the thread rather than to a frame, so
// there is one for each thread however many frames they share, and it stays in that core's cache.
#pragma once

#include "core/image/image.h"

// For a tile, or some rows of floats. It is aligned for any vector.
void *workspace_scratch(size_t size, Error *error);

// Sets `band` to the rows of that index, and returns them for writing. They hold whole tiles.
uint8_t *workspace_band(ImageFormat format, int index, Band *band, Error *error);
