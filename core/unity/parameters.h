// A Unity shader's parameters: its Properties, and then the uniforms that a script would set.
#pragma once

#include "core/unity/build.h"

// Fills in the shader's inputs and its table, once its passes are compiled. `queue` is the default.
bool parameters_build(Build *build, int queue);
