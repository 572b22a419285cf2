// The last step of a frame that went through a framebuffer.
#pragma once

#include "core/post/bloom.h"
#include "core/post/picture_output.h"

typedef struct {
    const Framebuffer *framebuffer;
    Glow glow; // without cells for none
    const PictureOutput *output;
} PostProcess;

// A ParallelStep over the picture's bands.
typedef bool PostProcessBand(void *post_process, int band, Error *error);
ISA_DECLARE(PostProcessBand, post_process_band);
