// The last step of a frame that is written as layers of floats.
#pragma once

#include "core/post/post_process.h"

typedef struct {
    AovSet aovs;
    const Framebuffer *framebuffers; // indexed by Aov
    PostProcess color;               // done in place, if the colour is among the AOVs
    FloatBandSink *sink;
    void *sink_context;
} LayerOutput;

// A ParallelStep over the picture's bands.
bool layer_output_band(void *layer_output, int band, Error *error);
