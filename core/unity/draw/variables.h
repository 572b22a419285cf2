// The built-in variables: uniforms whose values come from the renderer.
#pragma once

#include "core/unity/draw/supply.h"

bool variable_is_supplied(const char *name);

// For one that is.
unsigned variable_uses(const char *name); // PipelineUse
Numbers variable_value(const char *name, const Supply *supply);
