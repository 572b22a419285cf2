// Chooses how much compiling a job is worth.
#pragma once

#include "core/compiler/ir/ir.h"

// How many vectors to compute side by side.
bool choose_interleave(const Shader *shader, double invocations, int *interleave, Error *error);
