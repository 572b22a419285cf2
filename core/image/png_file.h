// The chunks of a PNG file that sonarfx writes, around pixels that are already compressed.
#pragma once

#include "core/image/png_encoder.h"

// The signature, IHDR, sRGB and the text. The text comes before the pixels, so that it can be read
// from the start of the file alone.
bool png_file_begin(ImageFormat format, PngText text, ByteSink *sink, void *context, Error *error);

// One chunk, such as "IDAT" or the closing "IEND". `size` is below 2^31.
bool png_file_chunk(const char *type, const void *data, size_t size, ByteSink *sink, void *context,
                    Error *error);
