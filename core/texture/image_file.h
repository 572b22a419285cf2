// Image files as the sources of textures.
#pragma once

#include "core/image/image.h"
#include "core/os/sources.h"

// Reads a picture file and records it in `sources`. With `upright`, a photograph is turned as a
// viewer shows it. Messages name the file.
bool image_file_load(Image *image, const char *path, bool upright, Sources *sources, Error *error);
