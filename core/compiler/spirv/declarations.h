// Types and constants, as read.c meets them.
#pragma once

#include "core/compiler/spirv/module.h"

typedef struct {
    Module *module;
    Arena *arena;
    Error *error;
    size_t words; // of all types and constants so far
} ModuleReader;

// Does nothing for an instruction that declares neither.
bool read_declaration(ModuleReader *reader, const Instruction *instruction);
