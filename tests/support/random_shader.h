// Random fragment shaders for the rig: nested branches, loops, switches, jumps and calls, on
// scalars, vectors, matrices, structs and arrays. All that they compute ends in the colour.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// It has the uniforms `int knob` and, if it is wild, `sampler2D image`.
//
// A tame one has one right answer in OpenGL: its floats are small whole numbers. A wild one also
// does all that GLSL leaves undefined or inexact. The caller frees the text.
char *random_shader(uint64_t seed, bool wild);
