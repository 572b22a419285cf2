// An analysed shader to C. The text is made of our own words and of numbers, and of nothing else.
#pragma once

#include "core/compiler/ir/ir.h"

// No result depends on these.
typedef struct {
    int interleave;     // vectors in a group
    double inline_runs; // a LARGE operation is inlined if it runs this often, and else called
} CodeOptions;

// Appends a file that defines runtime/abi.h's "shade", for any instruction set.
bool generate_c(const Shader *shader, CodeOptions options, Bytes *text, Error *error);
