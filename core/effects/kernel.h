// What an effect's file is written with: the fragments that it shades, and helpers for set-up.
#pragma once

#include "core/effects/needs.h"
#include "core/simd/batch.h"
#include "core/simd/lanes_math.h"

// One vector of samples, or of vertices.
struct Fragments {
    union {
        Floats varyings[VARYINGS + 3]; // they are stored in fours
        struct {
            Floats color[4];   // the result: RGBA, straight, in any range
            Floats diffuse[3]; // the light of all lamps, without the ambient
            Floats2 uv;
            Floats tint[4]; // the vertex colour, if the frame says `tinted`
        };
    };
    Floats3 position; // in the world
    Floats2 screen;   // pixels from the top left
    Floats eye_depth; // for the renderer's fog; not an effect's input
    Mask kept;        // a result, of an effect that discards
};

#define EFFECT(name) const EffectType LANES_NAME(name##_effect)

// Zeroed memory for what `prepare` returns.
#define PREPARED(Type, frame) ((Type *)arena_new((frame)->arena, 1, sizeof(Type), (frame)->error))

LANES_INLINE void set_vector(float to[3], Vec3 v) {
    to[0] = v.x;
    to[1] = v.y;
    to[2] = v.z;
}

// The colour channels are multiplied by `gain`, and alpha is not.
LANES_INLINE void set_color(float to[4], Color color, double gain) {
    set_vector(to, vec3_scale((Vec3){color.r, color.g, color.b}, gain));
    to[3] = color.a;
}
