// SPIR-V to the IR.
#pragma once

#include "core/compiler/ir/ir.h"
#include "core/compiler/spirv/module.h"
#include "core/compiler/translate/source.h"

// `shader` starts as zeros. Its arena is the caller's to free, also after a failure.
bool shader_translate(IrShader *shader, const Module *module, const ShaderInterface *interface,
                      const ProgramSource *source, Error *error);
