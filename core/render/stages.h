// Small stages that passes add to pipelines.
#pragma once

#include "core/pipeline/pipeline.h"
#include "core/simd/isa.h"

// Its uniforms are four floats. The fourth is also the data alpha.
ISA_DECLARE(FragmentFunction, fill_with_color);

// Its uniforms are a float Texture of the pass's size, with the bottom row first.
ISA_DECLARE(FragmentFunction, copy_picture);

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

typedef struct {
    float plane[4]; // the water's, facing the camera
    bool keeps_near;
    float per_clarity, alpha;
    float centre[3], reach[3]; // of the box around the water
} WaterFade;

// Both change alpha alone. The first makes it 0 on one side of the plane, and the second scales it
// as WaterBody says.
ISA_DECLARE(FragmentFunction, cut_at_water);
ISA_DECLARE(FragmentFunction, fade_under_water);

// An effect that was prepared without any light, so that its colour is only its glow.
typedef struct {
    FragmentFunction *fragment;
    const void *uniforms;
    bool discards;
} Overlay;

// Adds that glow to the colour.
ISA_DECLARE(FragmentFunction, add_overlay);
