// The hash of a picture's size and pixels. Users keep these for good, so it must never change.
#pragma once

#include "core/image/image.h"

#define HASH_ALGORITHM "xxh128"

enum { HASH_DIGITS = 32 };

typedef struct {
    char digits[HASH_DIGITS + 1]; // hexadecimal, in lower case
} PixelHash;

// XXH3-128 of the width, height and depth as 32-bit numbers and then the RGBA samples, all little-
// endian. A 16-bit picture that 8 bits hold exactly is hashed as that 8-bit picture.
bool pixel_hash(const Image *image, PixelHash *hash, Error *error);
