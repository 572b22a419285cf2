// What a program really uses of all that it declares.
#pragma once

#include "core/compiler/spirv/interface.h"

// Where one word of the outputs comes from. That shows whether a shader left a default as it was.
typedef struct {
    enum { ORIGIN_UNWRITTEN, ORIGIN_CONSTANT, ORIGIN_UNIFORM, ORIGIN_INPUT, ORIGIN_COMPUTED } kind;
    Word value; // the constant, or the word's offset among the uniforms or the inputs
} OutputOrigin;

// What can affect the results.
typedef struct {
    bool inputs[SHADER_MAX_COMPONENTS];          // for each word
    bool operands[SHADER_MAX_COMPONENTS];        // the same, but for inputs that are only copied
    OutputOrigin outputs[SHADER_MAX_COMPONENTS]; // for each word; an unwritten one gives 0
    const bool *uniforms;                        // for each of the interface's uniforms
    bool textures[SHADER_MAX_TEXTURES];          // for each of its textures
    bool mipmaps[SHADER_MAX_TEXTURES];           // a level other than the first may be asked for
    bool derivatives; // quads must be whole; also set by look-ups that choose their own level
    bool discards;
} ProgramUsage;
