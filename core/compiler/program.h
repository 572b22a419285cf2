// A shader stage as machine code. Its life is:
//
//     program_translate    SPIR-V to our IR; says what the shader really uses
//     program_load         the IR to C, and through the C compiler or the cache into memory
//     program_prepare      once a frame
//     program_run          for each batch of vectors, on any thread
//
// Messages do not name the shader: the caller puts its file in front.
#pragma once

#include "core/compiler/analysis/usage.h"
#include "core/compiler/runtime/bindings.h"
#include "core/compiler/translate/source.h"

typedef struct Program Program;

// ---- Translating

// Needs spirv-val unless the cache knows the module, and no C compiler. NULL on failure.
Program *program_translate(const ProgramSource *source, Error *error);
void program_free(Program *program);

// Both last as long as the program. The interface equals shader_reflect's.
const ShaderInterface *program_interface(const Program *program);
const ProgramUsage *program_usage(const Program *program);

// ---- Loading

// Compiles for isa_current(). `invocations` is about how many pixels or vertices the whole command
// will shade: a larger job is worth a longer compilation. No result depends on it. Different
// programs may be loaded on different threads at once.
//
// SONARFX_CC names the C compiler, with any flags after spaces, in place of cc, and
// SONARFX_INTERLEAVE forces how many vectors are computed side by side.
bool program_load(Program *program, double invocations, Error *error);

// ---- Running

typedef struct ProgramFrame ProgramFrame;

// Works out all that is the same for every lane. The frame is in the arena, and of the bindings it
// refers only to the Textures themselves. It may be made before the program is loaded.
const ProgramFrame *program_prepare(const Program *program, const ProgramBindings *bindings,
                                    Arena *arena, Error *error);

// Runs any number of vectors, which are blocks (simd/block.h) if the program takes derivatives.
// Neighbours in the array should be neighbours in the picture. Lanes that are not live get
// meaningless outputs. Fails, as ERROR_INPUT, only if a live lane exceeds SHADER_MAX_STEPS; finding
// that out takes about a second, so the caller should then give up.
bool program_run(const ProgramFrame *frame, const ProgramLayout *layout, void *vectors, int count,
                 Error *error);
