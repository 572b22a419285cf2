// Decodes one PNG after another in the same memory. Plain RGB and RGBA files take a fast path
// of our own. libpng reads the rest, and has the last word on any file that the fast path doubts.
#pragma once

#include "core/image/image.h"

// All zeros is a new one.
typedef struct {
    Image image; // the last picture; its pixels are the decoder's
    Bytes pixels, scratch;
} PngDecoder;

bool png_decode(PngDecoder *decoder, const uint8_t *bytes, size_t size, Error *error);
void png_decoder_free(PngDecoder *decoder);

// The fast path alone. False if the file is not of its kind, is in doubt, or memory ran out.
bool png_decode_fast(PngDecoder *decoder, const uint8_t *bytes, size_t size);
