// The built-in tileable textures.
#pragma once

#include "core/image/image.h"

typedef enum {
    PATTERN_BANDS,
    PATTERN_CLOUDS,
    PATTERN_NOISE,
    PATTERN_CHECKER,
    PATTERN_GRID,
    PATTERN_SEA_LIGHT,
    PATTERN_SEA_DARK,
    PATTERN_SEA_MAP,
    PATTERN_SEA_BUMP,
    PATTERN_FOAM,
    PATTERN_RANDOM,
    PATTERN_COUNT,
} Pattern;

extern const char *const pattern_names[PATTERN_COUNT + 1]; // ends with NULL

// The textures of the plain shades 0, 1/2 and 1. Ends with NULL.
extern const char *const plain_texture_names[];

// The pattern and the seed decide every pixel. Release the image with image_free.
bool pattern_draw(Image *image, Pattern pattern, uint32_t seed, Error *error);
