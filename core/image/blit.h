// Copying one image into another of the same depth.
#pragma once

#include "core/image/image.h"

// Copies `source` with its top left corner at (x, y). It must fit.
void image_blit(Image *target, const Image *source, int x, int y);

// Fills `target`, which is at least as large, repeating the right and bottom edges of `source`.
void image_blit_clamped(Image *target, const Image *source);
