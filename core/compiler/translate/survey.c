// What must be known ahead of the walk: how variables are used, what loops and functions write, and
// how large they are.
#include <spirv/unified1/GLSL.std.450.h>

#include "core/compiler/translate/translator.h"

enum {
    MAX_CHAINED_POINTERS = 16,
    MAX_INDEXED_IN_REGISTERS = 4, // words
    MAX_IN_REGISTERS = 256,
    ALWAYS_INLINED_SIZE = 48,
    MAX_INLINING_GROWTH = 400,
    CALL_SIZE = 12,
    MAX_SIZE = 1 << 30,
};

// ---- Pointers, as far as their text shows

// The words that a pointer may refer to.
typedef struct {
    Variable *variable; // NULL if the id is no pointer
    const SpirvType *type;
    int offset;
    bool exact, indexed;
} Extent;

static bool is_access_chain(const Instruction *instruction) {
    return instruction->op == SpvOpAccessChain || instruction->op == SpvOpInBoundsAccessChain;
}

static Extent extent_within(Translator *t, SpirvId pointer, int depth) {
    Variable *variable = meaning(t, pointer)->variable;
    const Instruction *chain = definition(t->module, pointer)->instruction;
    if (variable || !chain || !is_access_chain(chain))
        return (Extent){variable, variable ? variable->type : NULL, .exact = true};
    if (depth == MAX_CHAINED_POINTERS)
        build_fail_malformed(&t->builder);
    Extent extent = extent_within(t, operand(chain, 0), depth + 1);
    const SpirvType *type = extent.exact ? extent.type : pointee_of(t->module, operand(chain, 0));
    for (int i = 1, offset = extent.offset; extent.variable && i < chain->operand_count; i++) {
        const SpirvId id = operand(chain, i);
        const Word *index =
            type_of(t->module, id)->words == 1 ? definition(t->module, id)->constant : NULL;
        extent.exact &= index != NULL;
        extent.indexed |= !index && type->op == SpvOpTypeArray;
        if (!type_enter(&type, index ? index->integer : 0, &offset))
            build_fail_malformed(&t->builder);
        if (extent.exact)
            extent.type = type, extent.offset = offset;
    }
    return extent;
}

static Extent extent_of(Translator *t, SpirvId pointer) {
    return extent_within(t, pointer, 0);
}

static bool is_glsl(const Translator *t, const Instruction *instruction, uint32_t number) {
    return instruction->op == SpvOpExtInst && operand(instruction, 1) == number &&
           operand(instruction, 0) == t->module->glsl_instructions;
}

// Whether the instruction writes through that operand. A callee has been surveyed.
static bool writes_operand(Translator *t, const Instruction *instruction, int index) {
    if (instruction->op == SpvOpFunctionCall && index > 0) {
        const Function *callee = function_named(t, operand(instruction, 0));
        const Variable *parameter = index <= callee->parameter_count
                                        ? meaning(t, callee->begin[index].result)->variable
                                        : NULL;
        return parameter && parameter->written;
    }
    const bool splits =
        is_glsl(t, instruction, GLSLstd450Modf) || is_glsl(t, instruction, GLSLstd450Frexp);
    return instruction->op == SpvOpStore ? index == 0 : splits && index == 3;
}

static bool may_take_pointer(const Instruction *instruction, int index) {
    const SpvOp op = instruction->op;
    return op == SpvOpLoad || op == SpvOpStore ? index == 0
           : op == SpvOpExtInst                ? index == 3
                                               : op == SpvOpFunctionCall && index > 0;
}

// ---- Sizes

bool is_inlined(const Function *function) {
    return function->size <= ALWAYS_INLINED_SIZE ||
           function->size * (function->call_sites - 1) <= MAX_INLINING_GROWTH;
}

static int64_t size_of(Translator *t, const Instruction *instruction) {
    const SpvOp op = instruction->op;
    const int words = type_named(t->module, instruction->type)->words;
    const uint32_t glsl = operand(instruction, 1);
    if (op == SpvOpFunctionCall) {
        const Function *callee = function_named(t, operand(instruction, 0));
        return is_inlined(callee) ? callee->size : CALL_SIZE;
    }
    if (op == SpvOpExtInst)
        return words * (glsl >= GLSLstd450Sin && glsl <= GLSLstd450Log2 ? 12 : 4);
    if (op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageDrefGather)
        return CALL_SIZE;
    if (op >= SpvOpVectorTimesMatrix && op <= SpvOpDot)
        return 5 * words;
    if (op == SpvOpBranchConditional)
        return 4;
    return op >= SpvOpConvertFToU && op <= SpvOpFwidthCoarse ? words : 0;
}

int64_t size_of_range(Translator *t, const Instruction *begin, const Instruction *end) {
    int64_t size = 0;
    for (const Instruction *at = begin; at < end && size < MAX_SIZE; at++) {
        build_spend(&t->builder, 1);
        size += size_of(t, at);
    }
    return size < MAX_SIZE ? size : MAX_SIZE;
}

// ---- Functions

Function *function_named(Translator *t, SpirvId id) {
    Function *function = meaning(t, id)->function;
    if (!function || !function->end)
        build_fail_malformed(&t->builder);
    return function;
}

// `block` is the OpLabel before the instruction.
static void note_access(Translator *t, Function *function, const Instruction *block,
                        const Instruction *instruction, int index) {
    const Extent extent = extent_of(t, operand(instruction, index));
    Variable *variable = extent.variable;
    if (!variable)
        return;
    const bool writes = writes_operand(t, instruction, index);
    const bool replaces =
        instruction->op == SpvOpStore && extent.exact && extent.type == variable->type;
    const bool whole_constant =
        replaces && definition(t->module, operand(instruction, 1))->constant;
    if (replaces)
        variable->replaced_in = block;
    variable->transient &= variable->replaced_in == block;
    variable->indexed |= extent.indexed;
    variable->written |= writes;
    variable->computed |= writes && !whole_constant;
    if (variable->global)
        function->globals[variable->slot] |= GLOBAL_USED | (writes ? GLOBAL_WRITTEN : 0);
}

static void survey_function(Translator *t, Function *function);

static void note_call(Translator *t, Function *function, Function *callee) {
    survey_function(t, callee);
    function->discards |= callee->discards;
    build_spend(&t->builder, t->global_count);
    for (int slot = 0; slot < t->global_count; slot++)
        function->globals[slot] |= callee->globals[slot];
}

static void survey_function(Translator *t, Function *function) {
    if (function->survey == SURVEYING)
        BUILD_FAIL(&t->builder, "a function calls itself, which shaders may not");
    if (function->survey == SURVEYED)
        return;
    function->survey = SURVEYING;
    function->globals = build_allocate(&t->builder, t->global_count, 1);
    change_nesting(t, 1);
    for (const Instruction *at = function->begin, *block = at; at < function->end; at++) {
        if (at->op == SpvOpLabel)
            block = at, function->block_count++;
        if (at->op == SpvOpFunctionCall)
            note_call(t, function, function_named(t, operand(at, 0)));
        function->discards |= at->op == SpvOpKill || at->op == SpvOpTerminateInvocation;
        for (int i = 0; i < at->operand_count; i++)
            if (may_take_pointer(at, i))
                note_access(t, function, block, at, i);
    }
    change_nesting(t, -1);
    if (function->discards)
        function->globals[t->discarded.slot] = GLOBAL_USED | GLOBAL_WRITTEN;
    function->size = size_of_range(t, function->begin, function->end);
    function->survey = SURVEYED;
}

// ---- Loops

static void mark_written(Translator *t, bool **written, Extent extent) {
    const Variable *variable = extent.variable;
    if (!variable || variable->array || variable->transient || variable == &t->discarded)
        return;
    if (variable->slot >= t->slot_count || t->slot_variables[variable->slot] != variable)
        build_fail_malformed(&t->builder);
    if (!written[variable->slot])
        written[variable->slot] = build_allocate(&t->builder, variable->type->words, sizeof(bool));
    build_spend(&t->builder, extent.type->words);
    memset(written[variable->slot] + extent.offset, true, extent.type->words);
}

bool **written_in_range(Translator *t, const Instruction *begin, const Instruction *end) {
    bool **written = build_allocate(&t->builder, t->slot_count, sizeof *written);
    for (const Instruction *at = begin; at < end; at++) {
        build_spend(&t->builder, 1 + at->operand_count);
        if (at->op == SpvOpPhi)
            mark_written(t, written, extent_of(t, at->result));
        for (int i = 0; i < at->operand_count; i++)
            if (writes_operand(t, at, i))
                mark_written(t, written, extent_of(t, operand(at, i)));
        if (at->op != SpvOpFunctionCall)
            continue;
        const Function *callee = function_named(t, operand(at, 0));
        build_spend(&t->builder, t->global_count);
        for (int slot = 0; slot < t->global_count; slot++) {
            Variable *global = t->slot_variables[slot];
            if (callee->globals[slot] & GLOBAL_WRITTEN)
                mark_written(t, written, (Extent){global, .type = global->type});
        }
    }
    return written;
}

// ---- The module

static void add_global(Translator *t, Variable *variable) {
    variable->global = true;
    variable->slot = t->global_count++;
    t->slot_variables[variable->slot] = variable;
}

static void add_variable(Translator *t, const Instruction *instruction, bool global) {
    const Module *module = t->module;
    const SpirvId id = instruction->result;
    Variable *variable = meaning(t, id)->variable =
        build_allocate(&t->builder, 1, sizeof *variable);
    variable->type = instruction->op == SpvOpPhi ? type_of(module, id) : pointee_of(module, id);
    variable->computed = instruction->op == SpvOpFunctionParameter;
    variable->transient = !global && instruction->op == SpvOpVariable; // until shown otherwise
    if (global)
        add_global(t, variable);
}

static void find_declarations(Translator *t) {
    Function *function = NULL;
    for (int i = 0; i < t->module->instruction_count; i++) {
        const Instruction *at = &t->module->instructions[i];
        const bool pointer = type_named(t->module, at->type)->op == SpvOpTypePointer;
        if (at->op == SpvOpFunction) {
            function = meaning(t, at->result)->function =
                build_allocate(&t->builder, 1, sizeof *function);
            *function = (Function){at, .result.type = type_named(t->module, at->type)};
            while (at[function->parameter_count + 1].op == SpvOpFunctionParameter)
                function->parameter_count++;
        } else if (at->op == SpvOpFunctionEnd && function) {
            function->end = at;
            function = NULL;
        } else if (at->op == SpvOpVariable ||
                   (function && at->op == (pointer ? SpvOpFunctionParameter : SpvOpPhi))) {
            add_variable(t, at, !function);
        }
    }
}

static void choose_storage(Translator *t, Variable *variable) {
    const int limit = variable->indexed ? MAX_INDEXED_IN_REGISTERS : MAX_IN_REGISTERS;
    if (!variable->computed || variable->type->words <= limit)
        return;
    IrShader *shader = t->builder.shader;
    variable->array = build_allocate(&t->builder, 1, sizeof(Array));
    *variable->array = (Array){shader->array_count++, variable->type->words, variable->global,
                               .next = shader->arrays};
    shader->arrays = variable->array;
}

void survey_module(Translator *t) {
    static const uint8_t truth = SCALAR_BOOL;
    static const SpirvType truth_type = {SpvOpTypeBool, 1, .word_kinds = &truth};
    const Module *module = t->module;
    t->discarded.type = &truth_type;
    add_global(t, &t->discarded);
    find_declarations(t);
    for (int i = 0; i < module->instruction_count; i++)
        if (module->instructions[i].op == SpvOpFunctionCall)
            function_named(t, operand(&module->instructions[i], 0))->call_sites++;
    survey_function(t, function_named(t, module->entry_point));
    for (SpirvId id = 1; id < module->id_bound; id++)
        if (t->meanings[id].variable)
            choose_storage(t, t->meanings[id].variable);
}
