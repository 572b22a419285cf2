// Decoding picture files that are in memory, to their stored values: no gamma, no profile, no
// premultiplying. Depths below 8 are scaled to 8. Messages do not name the file; callers add that.
#pragma once

#include "core/image/image.h"

bool image_decode_jpeg(const uint8_t *bytes, size_t size, Image *image, Error *error);

// Formats are told apart by content, and TGA by the extension of `name`. Any but PNG and JPEG needs
// ffmpeg.
bool image_decode(const uint8_t *bytes, size_t size, const char *name, Image *image, Error *error);
