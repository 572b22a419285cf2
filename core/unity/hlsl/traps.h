// glslang's HLSL front end gets some code wrong, often without saying so. That is rewritten:
//
//     i *= 0.5        i = i * (0.5)             it converts the right side to i's type first
//     a < b           a < sfx_zero + b          it compares constant vectors as a whole
//     a % b           a * sfx_one % b           it gives a, for constant floats
//     float2x2(a, ..  float2x2(sfx_zero + a, .. it folds constant matrices wrongly
//     mul(a, b)       mul(sfx_one * (a), b)     see traps_check_products
//     m._m00_m11      float2(m[0][0], m[1][1])  it makes invalid SPIR-V of a matrix swizzle
//     float x = 2     float x = (float)(2)      it does not convert a parameter's default
//     f(v)            f((float)(v))             it does not cut a vector to a scalar parameter
//     switch (x)      switch ((int)(x))         nor a float to an integer there
//     for (i = 0      for (int i = 0            it ends a counter's life with its loop
//
// HLSLSupport.cginc deals with some intrinsics, the compiler with the sign of %, and rewrite.c with
// uniforms that are assigned to and initialisers that call functions.
#pragma once

#include "core/unity/hlsl/outline.h"

// Appends the item's corrected tokens. `assigned` gains the variables that it assigns to.
bool traps_correct(const Outline *outline, const Item *item, Tokens *corrected, Names *assigned);

// The front end takes * between matrices for mul, where HLSL multiplies component by component.
// This refuses a module with a product of matrices that lacks the mark that traps_correct gives to
// mul.
bool traps_check_products(const Bytes *spirv, Error *error);
