// A whole frame of light, before tone mapping, for what cannot be done band by band: bloom, and the
// mean of several times. All but the first layer of an EXR file wait in these too.
#pragma once

#include "core/image/image.h"

// One channel. It is padded to whole tiles, and each row has a margin on either side.
typedef struct {
    int width, height;
    size_t stride; // floats
    float *values;
} Grid;

enum { GRID_MARGIN = 16 }; // floats, all 0: at least a vector, and the reach of bloom's blur

static inline float *grid_row(const Grid *grid, int y) {
    return grid->values + y * grid->stride + GRID_MARGIN;
}

// Premultiplied. All zeros is an empty one.
typedef struct {
    int channels; // up to 4
    Grid grids[4];
} Framebuffer;

bool framebuffer_create(Framebuffer *framebuffer, int width, int height, int channels,
                        Error *error);
void framebuffer_free(Framebuffer *framebuffer);
