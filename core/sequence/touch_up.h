// Small changes that fit a finished picture for a sheet or a video.
#pragma once

#include "core/image/image.h"

// In pixels, from the top left.
typedef struct {
    int x, y, width, height;
} Area;

// Gives each pixel of alpha 0 in the area the colour of the nearest one there that shows, so that
// filtering straight alpha brings in no black.
bool touch_up_spread(Image *image, Area area, Error *error);

// Multiplies colour by alpha, which lays straight alpha over black.
void touch_up_premultiply(Image *image);

// Copies `source` with its top left corner at (x, y). The depths are equal.
void touch_up_paste(Image *target, const Image *source, int x, int y);

// Copies `source` into a picture that is at least as large, repeating its right and bottom edges.
void touch_up_extend(Image *target, const Image *source);
