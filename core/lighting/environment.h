// The background's effect as a source of light: what surfaces reflect, and the ambient of "sky".
#pragma once

#include "core/pipeline/pipeline.h"
#include "core/simd/isa.h"
#include "core/texture/texture.h"

enum { HARMONICS = 9 };
enum { BACKDROP_RESOLUTION = 80 }; // pixels to a radian; about the sharpest level's
enum { ENVIRONMENT_LEVELS = 6 };   // for the roughnesses 0, 0.2, ... 1

// All zeros is an empty one.
typedef struct {
    Texture levels[ENVIRONMENT_LEVELS]; // panoramas, each blurred as its roughness reflects

    // The light on a white surface, as a polynomial in its normal: see ambient_light.
    float irradiance[HARMONICS][3];
} Environment;

// A background's fragment function, to be run outside any pass.
typedef struct {
    FragmentFunction *fragment;
    const void *uniforms;
    float size[2]; // of the picture that it was prepared for, in pixels
    float max_color;
} Backdrop;

typedef bool EnvironmentBuild(Environment *environment, const Backdrop *backdrop, Error *error);
ISA_DECLARE(EnvironmentBuild, environment_build);

static inline void environment_free(Environment *environment) {
    for (int i = 0; i < ENVIRONMENT_LEVELS; i++)
        texture_free(&environment->levels[i]);
}
