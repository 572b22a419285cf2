// Chooses how much compiling a job is worth.
#pragma once

#include "core/compiler/ir/ir.h"

// No result depends on these.
typedef struct {
    int interleave;   // vectors that are computed side by side
    int optimisation; // the C compiler's level
} Effort;

bool choose_effort(const IrShader *shader, double invocations, Effort *effort, Error *error);
