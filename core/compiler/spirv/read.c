#define SPV_ENABLE_UTILITY_CODE
#include "core/compiler/spirv/declarations.h"

// spirv.h defines it inline, so one file must give it a body.
extern inline void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

enum { HEADER_WORDS = 5, HEADER_ID_BOUND = 3 };

// ---- Instructions

static int count_instructions(const uint32_t *words, size_t count) {
    int instructions = 0;
    for (size_t at = HEADER_WORDS; at < count; instructions++) {
        const size_t length = words[at] >> SpvWordCountShift;
        if (length == 0 || length > count - at)
            return -1;
        at += length;
    }
    return instructions;
}

static bool decode(Module *module, const uint32_t *words, Instruction *instruction) {
    const int length = words[0] >> SpvWordCountShift;
    bool has_result, has_type;
    instruction->op = words[0] & SpvOpCodeMask;
    SpvHasResultAndType(instruction->op, &has_result, &has_type);
    const int skipped = 1 + has_result + has_type;
    if (length < skipped)
        return false;
    instruction->operands = words + skipped;
    instruction->operand_count = length - skipped;
    instruction->type = has_type ? words[1] : 0;
    if (!has_result)
        return true;
    instruction->result = checked_id(module, words[skipped - 1]);
    Definition *defined = &module->definitions[instruction->result];
    if (!instruction->result || defined->instruction)
        return false;
    defined->instruction = instruction;
    return true;
}

static const char *string_operand(const Instruction *instruction, int index) {
    const int words = instruction->operand_count - index;
    if (words <= 0 || !memchr(instruction->operands + index, 0, words * sizeof(uint32_t)))
        return "";
    return (const char *)(instruction->operands + index);
}

// ---- Names and decorations

static BuiltIn built_in(uint32_t spirv) {
    switch (spirv) {
    case SpvBuiltInPosition:
        return BUILT_IN_POSITION;
    case SpvBuiltInFragCoord:
        return BUILT_IN_FRAG_COORD;
    case SpvBuiltInFrontFacing:
        return BUILT_IN_FRONT_FACING;
    case SpvBuiltInFragDepth:
        return BUILT_IN_FRAG_DEPTH;
    case SpvBuiltInVertexId:
    case SpvBuiltInVertexIndex:
        return BUILT_IN_VERTEX_INDEX;
    case SpvBuiltInInstanceId:
    case SpvBuiltInInstanceIndex:
        return BUILT_IN_INSTANCE_INDEX;
    default:
        return BUILT_IN_OTHER;
    }
}

static void decorate(Definition *target, const Instruction *instruction) {
    const uint32_t decoration = operand(instruction, 1), value = operand(instruction, 2);
    target->flat |= decoration == SpvDecorationFlat;
    target->no_perspective |= decoration == SpvDecorationNoPerspective;
    target->block |= decoration == SpvDecorationBlock;
    if (decoration == SpvDecorationLocation)
        target->location = (value & 0xffff) + 1;
    else if (decoration == SpvDecorationBuiltIn)
        target->built_in = built_in(value);
    else if (decoration == SpvDecorationUserSemantic)
        target->semantic = string_operand(instruction, 2);
}

static void annotate_member(const SpirvType *type, const Instruction *instruction) {
    if (!type || !type->members || operand(instruction, 1) >= (uint32_t)type->length)
        return;
    SpirvMember *member = &type->members[operand(instruction, 1)];
    if (instruction->op == SpvOpMemberName)
        member->name = string_operand(instruction, 2);
    else if (operand(instruction, 2) == SpvDecorationBuiltIn)
        member->built_in = built_in(operand(instruction, 3));
}

static bool read_entry_point(Module *module, const Instruction *instruction, Error *error) {
    const uint32_t model = operand(instruction, 0);
    if (model != SpvExecutionModelVertex && model != SpvExecutionModelFragment)
        return fail_input(error, "only vertex and fragment shaders are supported");
    module->stage = model == SpvExecutionModelVertex ? STAGE_VERTEX : STAGE_FRAGMENT;
    module->entry_point = operand(instruction, 1);
    return true;
}

static bool annotate(Module *module, const Instruction *instruction, Error *error) {
    Definition *target = &module->definitions[checked_id(module, operand(instruction, 0))];
    switch (instruction->op) {
    case SpvOpEntryPoint:
        return read_entry_point(module, instruction, error);
    case SpvOpExtInstImport:
        if (strcmp(string_operand(instruction, 0), "GLSL.std.450") == 0)
            module->glsl_instructions = instruction->result;
        break;
    case SpvOpSource:
        module->hlsl = operand(instruction, 0) == SpvSourceLanguageHLSL;
        break;
    case SpvOpName:
        target->name = string_operand(instruction, 1);
        break;
    case SpvOpDecorate:
    case SpvOpDecorateString:
        decorate(target, instruction);
        break;
    case SpvOpMemberName:
    case SpvOpMemberDecorate:
        annotate_member(target->type, instruction);
        break;
    default:
        break;
    }
    return true;
}

// ---- The module

static bool read_instructions(Module *module, const uint32_t *words, Arena *arena, Error *error) {
    const int count = module->instruction_count;
    Instruction *instructions = arena_new(arena, count + 1, sizeof *instructions, error);
    module->instructions = instructions;
    module->definitions = arena_new(arena, module->id_bound, sizeof(Definition), error);
    if (!instructions || !module->definitions)
        return false;
    ModuleReader reader = {module, arena, error, 0};
    for (int i = 0; i < count; i++, words += *words >> SpvWordCountShift) {
        if (!decode(module, words, &instructions[i]))
            return fail_malformed(error);
        if (!read_declaration(&reader, &instructions[i]))
            return false;
    }
    for (int i = 0; i < count; i++)
        if (!annotate(module, &instructions[i], error))
            return false;
    return defined_by(module, module->entry_point, SpvOpFunction) || fail_malformed(error);
}

bool module_read(Module *module, const void *spirv, size_t size, Arena *arena, Error *error) {
    if (size > SHADER_MAX_MODULE_BYTES)
        return fail_input(error, "the shader is too large: over %d MB of SPIR-V",
                          SHADER_MAX_MODULE_BYTES >> 20);
    const size_t count = size / sizeof(uint32_t);
    if (count < HEADER_WORDS || size % sizeof(uint32_t) != 0)
        return fail_malformed(error);
    uint32_t *words = arena_new(arena, count, sizeof *words, error);
    if (!words)
        return false;
    memcpy(words, spirv, size);
    *module = (Module){.instruction_count = count_instructions(words, count),
                       .id_bound = words[HEADER_ID_BOUND]};
    // glslang leaves few gaps among its ids, each of which takes at least two words to define.
    if (words[0] != SpvMagicNumber || module->instruction_count < 0 || module->id_bound == 0 ||
        module->id_bound > count + 1024)
        return fail_malformed(error);
    return read_instructions(module, words + HEADER_WORDS, arena, error);
}
