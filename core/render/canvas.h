// A whole frame of unfinished light, for what cannot be done band by band: bloom, and the mean of
// several times.
#pragma once

#include "core/render/renderer.h"
#include "core/simd/isa.h"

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
    int channels; // 3 or 4
    Grid grids[4];
} Canvas;

bool canvas_create(Canvas *canvas, int width, int height, int channels, Error *error);
void canvas_free(Canvas *canvas);

// How light becomes stored values: all of post-processing that is done pixel by pixel.
typedef struct {
    ImageFormat format;
    float black; // taken off before the gain
    float gain, vignette;
    Tonemap tonemap;
    bool straight; // divide by alpha
    bool encode;   // to sRGB
    bool dither;
} Finish;

// Bloom's light, in cells of 2^shift pixels.
typedef struct {
    const Canvas *cells;
    int shift;
} Glow;

// A frame's last step.
typedef struct {
    const Canvas *canvas;
    Glow glow; // without cells for none
    Finish finish;
    BandSink *sink;
    void *sink_context;
} Development;

typedef bool DevelopBand(void *development, int band, Error *error);
ISA_DECLARE(DevelopBand, develop_band);
