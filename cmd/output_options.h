// The options of the commands that write or look at rendered files.
#pragma once

#include "cmd/options.h"

extern const Option option_output, option_force, option_png;

// Reads --png.
bool output_options_small(const Arguments *arguments, bool *small, Error *error);
