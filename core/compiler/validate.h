// spirv-val's verdict. glslang can write an invalid module and report success; the translator would
// be safe with one, but might draw it wrongly.
#pragma once

#include "core/base/memory.h"

bool spirv_validate(const void *spirv, size_t size, Error *error);
