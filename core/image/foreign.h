// Picture formats other than PNG and JPEG, which ffmpeg turns into PNG.
#pragma once

#include "core/base/memory.h"

// `name` serves only to recognise TGA, which has no signature. The caller frees `png`.
bool foreign_image_to_png(const uint8_t *bytes, size_t size, const char *name, Bytes *png,
                          Error *error);
