// Image files as the sources of textures.
#pragma once

#include "core/assets/sources.h"
#include "core/image/image.h"

// Reads a PNG or JPEG file and records it in `sources`. Messages name the file.
bool image_file_load(Image *image, const char *path, Sources *sources, Error *error);
