#include "core/compiler/program.h"

#include <assert.h>
#include <stdlib.h>

#include "core/compiler/analysis/analysis.h"
#include "core/compiler/c_compiler.h"
#include "core/compiler/codegen/codegen.h"
#include "core/compiler/frame.h"
#include "core/compiler/runtime/lookup_kind.h"
#include "core/compiler/runtime/run.h"
#include "core/compiler/translate/translate.h"
#include "core/compiler/tuning.h"
#include "core/compiler/validate.h"

// Of all the calls in progress. With the state's megabyte, that fits the least stack that glibc
// gives a thread by default, 2 MB.
enum { MAX_FRAME_BYTES = 768 << 10 };

struct Program {
    IrShader shader; // its arena holds all that the program points to
    ShaderInterface interface;
    ProgramUsage usage;
    Library library;
    ShaderCode code;
};

struct ProgramFrame {
    const Program *program;
    TextureBinding textures[SHADER_MAX_TEXTURES];
    Word words[];
};

static bool translate(Program *program, const ProgramSource *source, Error *error) {
    IrShader *shader = &program->shader;
    Module module;
    return module_read(&module, source->spirv, source->size, &shader->arena, error) &&
           module_reflect(&module, &shader->arena, &program->interface, error) &&
           shader_translate(shader, &module, &program->interface, source, error) &&
           shader_analyse(shader, error) &&
           shader_find_usage(shader, &program->interface, &program->usage, error) &&
           spirv_validate(source->spirv, source->size, error);
}

Program *program_translate(const ProgramSource *source, Error *error) {
    Program *program = memory_new(1, sizeof *program, error);
    if (!program || translate(program, source, error))
        return program;
    program_free(program);
    return NULL;
}

void program_free(Program *program) {
    if (!program)
        return;
    library_close(&program->library);
    arena_free(&program->shader.arena);
    free(program);
}

const ShaderInterface *program_interface(const Program *program) {
    return &program->interface;
}

const ProgramUsage *program_usage(const Program *program) {
    return &program->usage;
}

static bool compile(Program *program, Effort effort, Error *error) {
    const IrShader *shader = &program->shader;
    const CompileOptions options = {effort.optimisation,
                                    MAX_FRAME_BYTES / (shader->call_depth + 1)};
    Bytes source = {0};
    const bool loaded = generate_c(shader, effort.interleave, &source, error) &&
                        library_load(&program->library, &source, options, error);
    free(source.items);
    return loaded;
}

bool program_load(Program *program, double invocations, Error *error) {
    if (program->code.shade)
        return true;
    Effort effort;
    library_close(&program->library);
    if (!choose_effort(&program->shader, invocations, &effort, error) ||
        !compile(program, effort, error))
        return false;
    const size_t *state_bytes = library_symbol(&program->library, "state_bytes", error);
    if (!state_bytes)
        return false;
    program->code = (ShaderCode){library_symbol(&program->library, "shade", error),
                                 *state_bytes,
                                 effort.interleave,
                                 program->interface.outputs.words,
                                 program->shader.derivatives,
                                 program->usage.discards};
    return program->code.shade != NULL;
}

const ProgramFrame *program_prepare(const Program *program, const ProgramBindings *bindings,
                                    Arena *arena, Error *error) {
    ProgramFrame *frame = arena_new(
        arena, 1,
        sizeof *frame + (program->shader.frame_words + SHADER_PADDING_WORDS) * sizeof(Word), error);
    if (!frame)
        return NULL;
    frame->program = program;
    for (int i = 0; i < program->interface.texture_count; i++)
        frame->textures[i] = bindings->textures[i];
    evaluate_frame(&program->shader, bindings, frame->words);
    return frame;
}

bool program_run(const ProgramFrame *frame, const ProgramLayout *layout, void *vectors, int count,
                 Error *error) {
    assert(frame->program->code.shade);
    const ShaderRun run = {&frame->program->code, &frame->words->bits, frame->textures, layout};
    return ISA_SELECT(run_vectors)(&run, vectors, count) ||
           fail_input(error, "a loop does not end: it was stopped after %d million operations",
                      SHADER_MAX_STEPS / 1000000);
}
