// A compiled program with each of its uniforms and textures tied to where its value comes from: a
// parameter, or the renderer.
#pragma once

#include "core/compiler/program.h"
#include "core/pipeline/pipeline.h"
#include "core/shader/stage/inputs.h"

typedef struct {
    Program *program; // NULL for a stage that the shader lacks
    const StageInputs *inputs;
} Stage;

// ---- What it uses

// Whether an input can affect the results.
bool stage_reads(const Stage *stage, const char *input);

// The same, apart from its being passed on unchanged as this output.
bool stage_reads_beside(const Stage *stage, const char *input, const char *output);

// Whether an output may differ from an input.
bool stage_changes(const Stage *stage, const char *output, const char *input);

// Whether all of an output is always this number.
bool stage_gives_only(const Stage *stage, const char *output, float value);

// Whether it uses the uniform or the texture with this name.
bool stage_uses(const Stage *stage, const char *name);

// The first uniform that it uses and that changes with time by itself, or NULL.
const char *stage_clock(const Stage *stage);

// Adds what its uniforms, textures and operations need.
void stage_describe(const Stage *stage, const void *settings, Pipeline *pipeline);

// ---- Running it

// Where an input or an output lies in the struct for one vector, in bytes.
typedef struct {
    const char *name;
    size_t offset;
    int components;
} Port;

typedef struct {
    const Port *ports;
    size_t port_count;
    size_t stride, vector_size; // bytes
    int live, kept;             // as in ProgramLayout
} StagePorts;

typedef struct {
    const ProgramFrame *frame;
    ProgramLayout layout;
    const char *name;
    Failure *failure;
} PreparedStage;

// Once a pass. Fails into context->error.
bool stage_prepare(const Stage *stage, const StagePorts *ports, const void *settings,
                   const PipelineContext *context, PreparedStage *prepared);

// A failure goes to the pass's Failure, and after one nothing is run.
void stage_run(const PreparedStage *stage, void *vectors, int count);
