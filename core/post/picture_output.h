// Where a finished picture goes, and how light becomes its values.
#pragma once

#include "core/image/image.h"
#include "core/post/aov.h"

typedef enum { TONEMAP_NONE, TONEMAP_ACES, TONEMAP_REINHARD } Tonemap;

// With this depth a band holds floats, which are neither clamped nor rounded. Each of its rows has
// one channel after another, each padded to whole tiles.
enum { FLOAT_DEPTH = 32 };

static inline size_t plane_bytes(ImageFormat format) {
    return (format.width + BAND_ROWS - 1) / BAND_ROWS * BAND_ROWS * sizeof(float);
}

// All of post-processing that is done pixel by pixel.
typedef struct {
    ImageFormat format;
    float gain, vignette;
    Tonemap curve;
    bool straight; // divide by alpha
    bool encode;   // to sRGB
    bool decode;   // from sRGB, still premultiplied
    bool dither;

    Aov aov;         // data is only encoded, and takes none of the steps above
    float near, far; // for AOV_DEPTH
} ToneMap;

// Takes a finished band. Bands come in any order, and from several threads at once. Returning false
// abandons the frame.
typedef bool BandSink(void *context, const Band *band, Error *error);

typedef bool FloatBandSink(void *context, const FloatBand *band, Error *error);

typedef struct {
    ToneMap tone_map;
    BandSink *sink;
    void *sink_context;
} PictureOutput;
