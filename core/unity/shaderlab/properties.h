// The Properties block.
#pragma once

#include "core/unity/shaderlab/scanner.h"
#include "core/unity/shaderlab/shaderlab.h"

// Reads from its opening brace on. Of two with one name, the first holds.
bool read_properties(Scanner *scanner, ShaderLab *lab);
