// The entry point: where the globals' first values come from, and where the outputs go.
#include "core/compiler/translate/translate.h"

#include <stdlib.h>

#include "core/compiler/translate/translator.h"

// For each word of the uniforms, its fixed value or NULL.
static const Word **fixed_words(Translator *t, const ShaderVariables *uniforms,
                                const ProgramSource *source) {
    const Word **words = build_allocate(&t->builder, uniforms->words, sizeof(const Word *));
    for (int i = 0; i < source->fixed_count; i++)
        for (const ShaderVariable *uniform = uniforms->items;
             uniform < uniforms->items + uniforms->count; uniform++)
            if (strcmp(uniform->name, source->fixed[i].name) == 0)
                for (int word = 0; word < uniform->size; word++)
                    words[uniform->offset + word] = &source->fixed[i].words[word];
    return words;
}

static Node *read_word(Builder *builder, bool input, Type type, int offset) {
    const Type stored = type == TYPE_BOOL ? TYPE_INT : type;
    Node *word;
    if (input) {
        word = new_node(builder, OP_INPUT, stored, (Nodes){0});
        word->number = offset;
        region_append(builder->region, word);
    } else {
        word = build_frame_input(builder, OP_UNIFORM, stored, offset);
    }
    return type == TYPE_BOOL ? build_from_bits(builder, word, type) : word;
}

// `fixed` is NULL for an input.
static Nodes read_words(Translator *t, const SpirvType *type, const Definition *variable,
                        const Word **fixed) {
    Builder *builder = &t->builder;
    const Nodes words = new_nodes(builder, type->words);
    int offset = variable->first_word, texture = variable->first_texture;
    for (int i = 0; i < words.count; i++) {
        const Type word_type = type_of_word(type, i);
        if (type->word_kinds[i] >= WORD_TEXTURE)
            words.items[i] =
                constant_int(builder, type->word_kinds[i] == WORD_TEXTURE ? texture++ : 0);
        else if (fixed && fixed[offset])
            words.items[i] = constant(builder, word_type, fixed[offset++]->bits);
        else
            words.items[i] = read_word(builder, !fixed, word_type, offset++);
    }
    return words;
}

static void begin_global(Translator *t, const Instruction *declaration, const Word **fixed) {
    Variable *variable = meaning(t, declaration->result)->variable;
    const Definition *defined = definition(t->module, declaration->result);
    push_variable(t, variable);
    switch (operand(declaration, 0)) {
    case SpvStorageClassInput:
        store_words(t, pointer_to(variable), read_words(t, variable->type, defined, NULL));
        break;
    case SpvStorageClassUniform:
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant:
        store_words(t, pointer_to(variable), read_words(t, variable->type, defined, fixed));
        break;
    case SpvStorageClassOutput:
    case SpvStorageClassPrivate:
        translate_instruction(t, declaration);
        break;
    default:
        BUILD_FAIL(&t->builder, "storage buffers, atomics and shared memory are not supported");
    }
}

static const Instruction *next_global(const Translator *t, const Instruction *at) {
    for (; at < t->module->instructions + t->module->instruction_count; at++)
        if (at->op == SpvOpVariable && meaning(t, at->result)->variable->global)
            return at;
    return NULL;
}

// An output that nothing writes stays NULL.
static Nodes read_outputs(Translator *t, int count) {
    const Nodes outputs = new_nodes(&t->builder, count + 1);
    for (const Instruction *at = t->module->instructions; (at = next_global(t, at)); at++) {
        Variable *variable = meaning(t, at->result)->variable;
        if (operand(at, 0) != SpvStorageClassOutput || !(variable->written || operand(at, 1)))
            continue;
        const Nodes words = load_words(t, pointer_to(variable));
        for (int i = 0, offset = definition(t->module, at->result)->first_word; i < words.count;
             i++)
            if (variable->type->word_kinds[i] < WORD_TEXTURE)
                outputs.items[offset++] = words.items[i]->type == TYPE_BOOL
                                              ? build_to_bits(&t->builder, words.items[i])
                                              : words.items[i];
    }
    outputs.items[count] = t->slots[t->discarded.slot][0];
    return outputs;
}

static void translate_main(Translator *t, const ShaderInterface *interface,
                           const ProgramSource *source) {
    Builder *builder = &t->builder;
    const size_t ids = t->module->id_bound; // each slot but the first is an id's
    t->meanings = build_allocate(builder, ids, sizeof *t->meanings);
    t->slots = build_allocate(builder, ids, sizeof *t->slots);
    t->slot_variables = build_allocate(builder, ids, sizeof(Variable *));
    survey_module(t);

    Node *main = begin_function(t, 0);
    const Word **fixed = fixed_words(t, &interface->uniforms, source);
    push_variable(t, &t->discarded);
    for (const Instruction *at = t->module->instructions; (at = next_global(t, at)); at++)
        begin_global(t, at, fixed);
    Function *entry = function_named(t, t->module->entry_point);
    push_variable(t, &entry->result);
    translate_body(t, entry, true);
    end_function(t, main, builder->region ? read_outputs(t, interface->outputs.words) : (Nodes){0});
}

static bool attempt(Translator *t, const ShaderInterface *interface, const ProgramSource *source) {
    if (setjmp(t->builder.escape))
        return false;
    translate_main(t, interface, source);
    return true;
}

bool shader_translate(IrShader *shader, const Module *module, const ShaderInterface *interface,
                      const ProgramSource *source, Error *error) {
    Translator t = {
        .builder = {.shader = shader, .error = error},
        .module = module,
        .has_quads = module->stage == STAGE_FRAGMENT && !source->as_vertex,
        .texture_count = interface->texture_count,
        .unrolling = 1,
    };
    const bool translated = attempt(&t, interface, source);
    free(t.builder.known.entries);
    return translated;
}
