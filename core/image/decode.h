// Decoding PNG and JPEG files that are in memory, to their stored values: no gamma, no profile, no
// premultiplying. Depths below 8 are scaled to 8. Messages do not name the file; callers add that.
#pragma once

#include "core/image/image.h"

bool image_decode_jpeg(const uint8_t *bytes, size_t size, Image *image, Error *error);

// PNG or JPEG, told apart by content.
bool image_decode(const uint8_t *bytes, size_t size, Image *image, Error *error);
