// Helpers for a pipeline's `prepare`, which turns double-precision settings into floats.
#pragma once

#include "core/pipeline/context.h"

// Zeroed memory for what `prepare` returns.
#define NEW_UNIFORMS(Type, context)                                                                \
    ((Type *)arena_new((context)->arena, 1, sizeof(Type), (context)->error))

static inline void set_vector(float to[3], Vec3 v) {
    to[0] = v.x;
    to[1] = v.y;
    to[2] = v.z;
}

// The colour channels are multiplied by `gain`, and alpha is not.
static inline void set_color(float to[4], Color color, double gain) {
    set_vector(to, vec3_scale((Vec3){color.r, color.g, color.b}, gain));
    to[3] = color.a;
}
