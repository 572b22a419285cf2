#include "core/shader/stage/stage.h"

#include "core/shader/stage/channels.h"
#include "core/shader/stage/supplied.h"
#include "core/shader/text/listing.h"

// ---- What it uses

static const ShaderVariable *find_variable(const ShaderVariables *variables, const char *name) {
    for (int i = 0; i < variables->count; i++)
        if (strcmp(variables->items[i].name, name) == 0)
            return &variables->items[i];
    return NULL;
}

static bool is_copied(const Program *program, int input_word, int except_to) {
    const OutputOrigin *origins = program_usage(program)->outputs;
    for (int i = 0; i < program_interface(program)->outputs.words; i++)
        if (i != except_to && origins[i].kind == ORIGIN_INPUT &&
            origins[i].value.integer == input_word)
            return true;
    return false;
}

bool stage_reads_beside(const Stage *stage, const char *input, const char *output) {
    const ShaderInterface *interface = program_interface(stage->program);
    const ShaderVariable *from = find_variable(&interface->inputs, input);
    const ShaderVariable *to = output ? find_variable(&interface->outputs, output) : NULL;
    for (int i = 0; from && i < from->size; i++)
        if (program_usage(stage->program)->operands[from->offset + i] ||
            is_copied(stage->program, from->offset + i, to ? to->offset + i : -1))
            return true;
    return false;
}

bool stage_reads(const Stage *stage, const char *input) {
    return stage_reads_beside(stage, input, NULL);
}

bool stage_changes(const Stage *stage, const char *output, const char *input) {
    const ShaderInterface *interface = program_interface(stage->program);
    const ShaderVariable *to = find_variable(&interface->outputs, output);
    const ShaderVariable *from = find_variable(&interface->inputs, input);
    for (int i = 0; to && i < to->size; i++) {
        const OutputOrigin origin = program_usage(stage->program)->outputs[to->offset + i];
        if (!from || origin.kind != ORIGIN_INPUT || origin.value.integer != from->offset + i)
            return true;
    }
    return false;
}

bool stage_gives_only(const Stage *stage, const char *output, float value) {
    const ShaderVariable *to = find_variable(&program_interface(stage->program)->outputs, output);
    for (int i = 0; to && i < to->size; i++) {
        const OutputOrigin origin = program_usage(stage->program)->outputs[to->offset + i];
        if (origin.kind != ORIGIN_CONSTANT || origin.value.real != value)
            return false;
    }
    return to != NULL;
}

bool stage_uses(const Stage *stage, const char *name) {
    if (!stage->program)
        return false;
    const ShaderInterface *interface = program_interface(stage->program);
    const ProgramUsage *usage = program_usage(stage->program);
    for (int i = 0; i < interface->texture_count; i++)
        if (usage->textures[i] && strcmp(name_as_written(interface->textures[i].name), name) == 0)
            return true;
    for (int i = 0; i < interface->uniforms.count; i++)
        if (usage->uniforms[i] &&
            strcmp(name_as_written(interface->uniforms.items[i].name), name) == 0)
            return true;
    return false;
}

const char *stage_clock(const Stage *stage) {
    if (!stage->program)
        return NULL;
    const ShaderVariables *uniforms = &program_interface(stage->program)->uniforms;
    for (int i = 0; i < uniforms->count; i++) {
        const char *name = name_as_written(uniforms->items[i].name);
        if (program_usage(stage->program)->uniforms[i] && supplied_changes_with_time(name))
            return name;
    }
    return NULL;
}

void stage_describe(const Stage *stage, const void *settings, Pipeline *pipeline) {
    const ShaderInterface *interface = program_interface(stage->program);
    const ProgramUsage *usage = program_usage(stage->program);
    pipeline->uses |= (usage->derivatives ? USES_DERIVATIVES : 0) |
                      (usage->discards ? USES_DISCARD : 0) | (stage_clock(stage) ? USES_TIME : 0);
    for (int i = 0; i < interface->texture_count; i++)
        if (usage->textures[i])
            channel_describe(name_as_written(interface->textures[i].name), stage->inputs, settings,
                             usage->mipmaps[i], pipeline);
}

// ---- Running it

static void lay_out(const ShaderVariables *variables, const StagePorts *ports,
                    int offsets[SHADER_MAX_COMPONENTS]) {
    for (int i = 0; i < SHADER_MAX_COMPONENTS; i++)
        offsets[i] = PROGRAM_ABSENT;
    for (const Port *port = ports->ports; port < ports->ports + ports->port_count; port++) {
        const ShaderVariable *variable = find_variable(variables, port->name);
        for (int i = 0; variable && i < int_min(variable->size, port->components); i++)
            offsets[variable->offset + i] = (int)(port->offset + i * ports->vector_size);
    }
}

// An output that is only its input, in the same place, needs no work.
static void drop_unchanged(const Program *program, ProgramLayout *layout) {
    const OutputOrigin *origins = program_usage(program)->outputs;
    for (int i = 0; i < program_interface(program)->outputs.words; i++)
        if (origins[i].kind == ORIGIN_INPUT &&
            layout->inputs[origins[i].value.integer] == layout->outputs[i])
            layout->outputs[i] = PROGRAM_ABSENT;
}

static const Word *load_uniforms(const Stage *stage, const void *settings,
                                 const PipelineContext *context) {
    const ShaderVariables *variables = &program_interface(stage->program)->uniforms;
    Word *words = arena_new(context->arena, variables->words, sizeof *words, context->error);
    for (int i = 0; words && i < variables->count; i++) {
        const ShaderVariable *variable = &variables->items[i];
        if (!program_usage(stage->program)->uniforms[i])
            continue;
        const Uniform *uniform = stage_inputs_find(stage->inputs, name_as_written(variable->name));
        if (!uniform)
            supplied_load(variable, stage->inputs, settings, context, words + variable->offset);
        else if (uniform->variable && uniform->variable->size <= variable->size)
            uniform_load(uniform, settings, words + variable->offset);
    }
    return words;
}

bool stage_prepare(const Stage *stage, const StagePorts *ports, const void *settings,
                   const PipelineContext *context, PreparedStage *prepared) {
    const ShaderInterface *interface = program_interface(stage->program);
    TextureBinding textures[SHADER_MAX_TEXTURES] = {0};
    for (int i = 0; i < interface->texture_count; i++)
        if (program_usage(stage->program)->textures[i] &&
            !channel_bind(name_as_written(interface->textures[i].name), stage->inputs, settings,
                          context, &textures[i]))
            return false;
    const ProgramBindings bindings = {load_uniforms(stage, settings, context), textures, true};
    if (!bindings.uniforms)
        return false;
    *prepared =
        (PreparedStage){program_prepare(stage->program, &bindings, context->arena, context->error),
                        {.stride = ports->stride, .live = ports->live, .kept = ports->kept},
                        stage->inputs->name,
                        context->failure};
    lay_out(&interface->inputs, ports, prepared->layout.inputs);
    lay_out(&interface->outputs, ports, prepared->layout.outputs);
    drop_unchanged(stage->program, &prepared->layout);
    return prepared->frame != NULL;
}

void stage_run(const PreparedStage *stage, void *vectors, int count) {
    Error error;
    if (failure_is_raised(stage->failure) ||
        program_run(stage->frame, &stage->layout, vectors, count, &error))
        return;
    error_prefix(&error, "%s", stage->name);
    failure_raise(stage->failure, &error);
}
