// Changes to what a picture's channels hold, such as a game engine makes when it imports one.
#pragma once

#include "core/image/image.h"

typedef enum {
    CONVERT_NONE,
    CONVERT_DROP_ALPHA,
    CONVERT_GREY_TO_ALPHA,
    CONVERT_NORMAL_MAP,         // alpha repeats red, where compressed normal maps keep x
    CONVERT_HEIGHTS_TO_NORMALS, // and then the same
} Conversion;

// For heights, a step from black to white between two pixels has a slope of about 16 * bumpiness.
bool image_convert(Image *image, Conversion conversion, double bumpiness, Error *error);
