// Small stages that passes add to pipelines.
#pragma once

#include "core/pipeline/pipeline.h"
#include "core/simd/isa.h"

// Its uniforms are four floats. The fourth is also the data alpha.
ISA_DECLARE(FragmentFunction, fill_with_color);

// How a picture's effect means its alpha.
typedef struct {
    Blend blend;   // opaque: not at all; replace: premultiplied; otherwise straight
    bool discards; // what is not kept is transparent black
    float max_color;
} PictureAlpha;

// Leaves premultiplied colour, and a data alpha of 0.
ISA_DECLARE(FragmentFunction, settle_picture_alpha);

// Sets the data alpha to a plane's height at the position, from 0 to 1. Its uniforms are the
// plane's four coefficients.
ISA_DECLARE(FragmentFunction, write_height);

// Its uniforms are an Affine.
ISA_DECLARE(FragmentFunction, transform_positions);
