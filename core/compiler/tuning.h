// Chooses how much compiling a job is worth.
#pragma once

#include "core/compiler/codegen/codegen.h"

bool choose_code_options(const Shader *shader, double invocations, CodeOptions *options,
                         Error *error);
