// glslang's HLSL front end gets some code wrong, often without saying so. These rewrite such code
// into a form that it gets right:
//
//     i *= 0.5       i = i * (0.5)              it converts the right side to i's type first
//     a < b          a < sfx_zero + b           it folds a comparison of constant vectors to one
//     value m._m00_m11     float2(m[0][0], m[1][1])   it makes invalid SPIR-V of a matrix swizzle
//     float x = 2    float x = (float)(2)       it does not convert a parameter's default
//     f(v)           f((float)(v))              it does not cut a vector to a scalar parameter
//
// HLSLSupport.cginc deals with fmod and ldexp, the compiler with %, and rewrite.c with uniforms
// that are assigned to.
#pragma once

#include "core/unity/hlsl/outline.h"

// Appends the item's corrected tokens. `assigned` gains the variables that it assigns to.
bool traps_correct(const Outline *outline, const Item *item, Tokens *corrected, Names *assigned);
