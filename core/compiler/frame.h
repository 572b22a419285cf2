// Computes a shader's frame constants. They run once a frame, so they are not worth compiling.
#pragma once

#include "core/compiler/ir/ir.h"
#include "core/compiler/runtime/bindings.h"

// Fills in shader->frame_words words.
void evaluate_frame(const IrShader *shader, const ProgramBindings *bindings, Word *words);
