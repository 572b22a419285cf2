// Runs a compiled shader on the caller's vectors.
#pragma once

#include "core/compiler/runtime/bindings.h"
#include "core/simd/isa.h"

typedef struct {
    void *shade; // abi.h's ShadeFunction
    size_t state_bytes;
    int interleave;
    int output_words;
    bool derivatives, discards;
} ShaderCode;

typedef struct {
    const ShaderCode *code;
    const uint32_t *words;
    const TextureBinding *textures;
    const ProgramLayout *layout;
} ShaderRun;

// False if the live lanes of a quad ran out of steps.
typedef bool RunVectors(const ShaderRun *run, char *vectors, int count);
ISA_DECLARE(RunVectors, run_vectors);
