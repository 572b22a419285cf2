// The commands that set render state, and tags.
#pragma once

#include "core/unity/shaderlab/scanner.h"
#include "core/unity/shaderlab/shaderlab.h"

// Reads one. `others` says what else may stand there, for the message if it is none.
bool read_command(Scanner *scanner, LabState *state, const char *others);

// Fills in what `state` leaves out.
void inherit_state(LabState *state, const LabState *outer);
