// What a texture look-up gives.
#pragma once

#include "core/simd/batch.h"
#include "core/simd/lanes_math.h"
#include "core/texture/texture.h"

// The channels that a look-up computes. It leaves the others as they are.
typedef enum { RED = 1, RED_GREEN = 3, RGB = 7, ALPHA = 8, RGBA = 15 } Channels;

typedef struct {
    Floats channel[4];
} Texels;
