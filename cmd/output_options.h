// The options of the commands that write or look at rendered files.
#pragma once

#include "cmd/options.h"
#include "core/sequence/sheet.h"

extern const Option option_output, option_force, option_grid, option_png;

// Reads --png.
bool output_options_small(const Arguments *arguments, bool *small, Error *error);

// Reads --grid into the layout's columns and rows.
bool output_options_grid(const Arguments *arguments, SheetLayout *layout, Error *error);
