// An analysed shader to C. The text is made of our own words and of numbers, and of nothing else.
#pragma once

#include "core/compiler/ir/ir.h"

// Appends a file that defines runtime/abi.h's "shade", for any instruction set, on groups of
// `interleave` vectors. No result depends on either.
bool generate_c(const IrShader *shader, int interleave, Bytes *text, Error *error);
