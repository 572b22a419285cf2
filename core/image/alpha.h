// Preparing a picture with straight alpha for filtering, or for a format without alpha.
#pragma once

#include "core/image/image.h"

// In pixels, from the top left.
typedef struct {
    int x, y, width, height;
} Area;

// Gives each pixel of alpha 0 in the area the colour of the nearest visible one there, so that
// filtering straight alpha brings in no black.
bool alpha_bleed(Image *image, Area area, Error *error);

// Multiplies colour by alpha, which composites straight alpha over black.
void alpha_premultiply(Image *image);
