// What a program is made from.
#pragma once

#include "core/compiler/spirv/interface.h"

// A uniform whose value is compiled in, so that what it switches off costs nothing and is not used.
typedef struct {
    const char *name; // as in ShaderVariable
    const Word *words;
} FixedUniform;

// The module is glslang's own output, not optimised (-Od), with one entry point.
typedef struct {
    const void *spirv;
    size_t size; // bytes
    const FixedUniform *fixed;
    int fixed_count;
    bool as_vertex; // whatever its stage, derivatives are 0 and look-ups start from level 0
} ProgramSource;
