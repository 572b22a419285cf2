// The orientation that a camera records beside a JPEG file's pixels.
#pragma once

#include "core/image/image.h"

// Turns `image`, which was decoded from `bytes`, as a viewer would show it. Any other kind
// of file, and one whose Exif data is missing or damaged, is upright already.
bool image_turn_upright(Image *image, const uint8_t *bytes, size_t size, Error *error);
