// The choices of a scene that hold for all its frames.
#pragma once

#include "core/pipeline/state.h"

typedef enum { ANTIALIAS_NONE, ANTIALIAS_EDGES, ANTIALIAS_FULL, ANTIALIAS_BEST } Antialias;
typedef enum { COLOR_SPACE_GAMMA, COLOR_SPACE_LINEAR } ColorSpace;
typedef enum { ALPHA_STRAIGHT, ALPHA_PREMULTIPLIED } AlphaMode;
typedef enum { LOOP_NONE, LOOP_EXACT, LOOP_CROSSFADE } LoopMode;

typedef struct {
    double shutter; // degrees: 360 is the whole time between two frames
    int samples;    // 1 without motion blur
} MotionBlur;
