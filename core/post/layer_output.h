// The last step of a frame that is written as layers of floats. The first AOV arrives band by band,
// as a picture does, and is joined by the others, which have been drawn before it.
#pragma once

#include "core/post/framebuffer.h"
#include "core/post/picture_output.h"

typedef struct {
    AovSet aovs;
    ImageFormat format;              // of the first one's bands
    const Framebuffer *framebuffers; // indexed by Aov
    FloatBandSink *sink;
    void *sink_context;
} LayerOutput;

// A BandSink.
bool layer_output_add_band(void *layer_output, const Band *band, Error *error);
