// Decodes any valid PNG, through libpng's classic reader.
#pragma once

#include "core/image/image.h"

// The picture is put in `pixels`, whose memory is reused, with a spare cache line after it.
bool png_decode_general(const uint8_t *bytes, size_t size, ImageFormat *format, Bytes *pixels,
                        Error *error);
