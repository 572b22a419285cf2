// What the code generator needs to know of a shader. Each analysis fills in fields of the IR.
#pragma once

#include "core/compiler/analysis/usage.h"
#include "core/compiler/ir/ir.h"

// Runs them all, and refuses a shader beyond the stated limits.
bool shader_analyse(IrShader *shader, Error *error);

// After that. `usage->uniforms` is in the shader's arena.
bool shader_find_usage(IrShader *shader, const ShaderInterface *interface, ProgramUsage *usage,
                       Error *error);

// ---- The analyses, in order

// `escaped`, `repeats` and `depth`.
void find_structure(IrShader *shader);

// `live` and `effects`: what can affect the outputs.
bool find_liveness(IrShader *shader, Error *error);

// `varying` and `masked`: what may differ between the lanes that compute it.
void find_uniformity(IrShader *shader);

// `cost`, `runs`, `slot` and the shader's totals.
void find_costs(IrShader *shader);
