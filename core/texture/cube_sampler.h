// Look-ups in a cube map by OpenGL's rules, filtered across its edges. The faces are square and of
// one size, in the order +x, -x, +y, -y, +z, -z.
#pragma once

#include "core/texture/sampler.h"

// Any level of detail is clamped.
#define sample_cube LANES_NAME(sample_cube)
Texels sample_cube(const Texture *const faces[6], Floats3 direction, Floats lod);

// GLSL's textureGather.
#define gather_cube LANES_NAME(gather_cube)
Texels gather_cube(const Texture *const faces[6], Floats3 direction, int channel);

// How a small step of the direction moves the place on its face, which is 1 wide.
#define cube_step LANES_NAME(cube_step)
Floats2 cube_step(Floats3 direction, Floats3 step);
