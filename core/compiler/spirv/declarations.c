#include "core/compiler/spirv/declarations.h"

enum { MAX_TYPE_DEPTH = 32, MAX_DECLARED_WORDS = 1 << 22 };

static const SpirvType no_type = {.op = SpvOpTypeVoid};

const SpirvType *type_named(const Module *module, SpirvId id) {
    const SpirvType *type = definition(module, id)->type;
    return type ? type : &no_type;
}

const SpirvType *type_of(const Module *module, SpirvId value) {
    const Instruction *instruction = definition(module, value)->instruction;
    return instruction ? type_named(module, instruction->type) : &no_type;
}

const SpirvType *pointee_of(const Module *module, SpirvId pointer) {
    const SpirvType *type = type_of(module, pointer);
    return type->op == SpvOpTypePointer ? type->item : &no_type;
}

bool type_enter(const SpirvType **type, int32_t index, int *offset) {
    const SpirvType *whole = *type;
    if (whole->length == 0)
        return false;
    index = index < 0 ? 0 : index < whole->length ? index : whole->length - 1;
    *type = whole->members ? whole->members[index].type : whole->item;
    *offset += whole->members ? whole->members[index].offset : index * whole->item->words;
    return true;
}

static void *new_words(ModuleReader *reader, int64_t count, size_t size) {
    reader->words += count;
    if (count > SHADER_MAX_TYPE_WORDS)
        error_set(reader->error, ERROR_INPUT,
                  "an array or struct holds %lld numbers, and the limit is %d", (long long)count,
                  SHADER_MAX_TYPE_WORDS);
    else if (reader->words > MAX_DECLARED_WORDS)
        error_set(reader->error, ERROR_INPUT, "the types and constants hold over %d numbers",
                  MAX_DECLARED_WORDS);
    else
        return arena_new(reader->arena, count, size, reader->error);
    return NULL;
}

// ---- Types

static void make_word(SpirvType *type, int kind) {
    static const uint8_t kinds[] = {SCALAR_FLOAT, SCALAR_INT,   SCALAR_UINT,
                                    SCALAR_BOOL,  WORD_TEXTURE, WORD_SAMPLER};
    type->words = 1;
    type->word_kinds = &kinds[kind];
}

static bool make_number(ModuleReader *reader, SpirvType *type, uint32_t bits, ScalarType scalar) {
    make_word(type, scalar);
    return bits == 32 || fail_input(reader->error, "%u-bit numbers are not supported", bits);
}

static bool make_texture(ModuleReader *reader, SpirvType *type, const Instruction *image) {
    const uint32_t dimensions = operand(image, 1);
    const bool arrayed = operand(image, 3), multisampled = operand(image, 4);
    if (type_named(reader->module, operand(image, 0))->op != SpvOpTypeFloat)
        return fail_input(reader->error, "textures of integers are not supported");
    if (multisampled || operand(image, 5) == 2)
        return fail_input(reader->error, "multisampled and writable textures are not supported");
    make_word(type, WORD_TEXTURE);
    if (dimensions == SpvDim2D)
        type->shape = arrayed ? TEXTURE_2D_ARRAY : TEXTURE_2D;
    else if (!arrayed && (dimensions == SpvDim3D || dimensions == SpvDimCube))
        type->shape = dimensions == SpvDim3D ? TEXTURE_3D : TEXTURE_CUBE;
    else
        return fail_input(reader->error,
                          "1D, rectangle, buffer and cube array textures are not supported");
    return true;
}

// Fills in the words of a type whose parts are known.
static bool flatten(ModuleReader *reader, SpirvType *type, int64_t words) {
    uint8_t *kinds = new_words(reader, words, 1);
    if (!kinds)
        return false;
    type->words = words;
    type->word_kinds = kinds;
    for (int i = 0; i < type->length && words > 0; i++) {
        const SpirvType *part = type;
        int offset = 0;
        type_enter(&part, i, &offset);
        if (part->words > 0)
            memcpy(kinds + offset, part->word_kinds, part->words);
        if (type->depth <= part->depth)
            type->depth = part->depth + 1;
    }
    return type->depth <= MAX_TYPE_DEPTH ||
           fail_input(reader->error, "types are nested over %d deep", MAX_TYPE_DEPTH);
}

static bool make_sequence(ModuleReader *reader, SpirvType *type, SpirvId item, uint32_t length) {
    type->item = type_named(reader->module, item);
    type->length = length;
    const SpvOp op = type->item->op;
    const bool scalars = op == SpvOpTypeFloat || op == SpvOpTypeInt || op == SpvOpTypeBool;
    const bool fits = type->op == SpvOpTypeVector   ? scalars && length <= 4
                      : type->op == SpvOpTypeMatrix ? op == SpvOpTypeVector && length <= 4
                                                    : length <= INT32_MAX;
    if (length == 0 || !fits)
        return fail_malformed(reader->error);
    return flatten(reader, type, (int64_t)length * type->item->words);
}

static bool make_struct(ModuleReader *reader, SpirvType *type, const Instruction *instruction) {
    type->length = instruction->operand_count;
    type->members = arena_new(reader->arena, type->length, sizeof *type->members, reader->error);
    if (!type->members)
        return false;
    int64_t words = 0;
    for (int i = 0; i < type->length; i++) {
        const SpirvType *member = type_named(reader->module, operand(instruction, i));
        type->members[i] = (SpirvMember){member, words, "", BUILT_IN_NONE};
        words += member->words;
    }
    return flatten(reader, type, words);
}

static uint32_t array_length(const Module *module, SpirvId id) {
    const Word *constant = definition(module, id)->constant;
    return constant && type_of(module, id)->words == 1 ? constant->bits : 0;
}

static bool make_type(ModuleReader *reader, SpirvType *type, const Instruction *instruction) {
    const Module *module = reader->module;
    const uint32_t first = operand(instruction, 0), second = operand(instruction, 1);
    type->op = instruction->op;
    switch (instruction->op) {
    case SpvOpTypeVoid:
    case SpvOpTypeFunction:
        return true;
    case SpvOpTypeBool:
        return make_number(reader, type, 32, SCALAR_BOOL);
    case SpvOpTypeInt:
        return make_number(reader, type, first, second ? SCALAR_INT : SCALAR_UINT);
    case SpvOpTypeFloat:
        return make_number(reader, type, first, SCALAR_FLOAT);
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return make_sequence(reader, type, first, second);
    case SpvOpTypeArray:
        return make_sequence(reader, type, first, array_length(module, second));
    case SpvOpTypeStruct:
        return make_struct(reader, type, instruction);
    case SpvOpTypeImage:
        return make_texture(reader, type, instruction);
    case SpvOpTypeSampledImage:
        make_word(type, WORD_TEXTURE);
        type->shape = type_named(module, first)->shape;
        return true;
    case SpvOpTypeSampler:
        make_word(type, WORD_SAMPLER);
        return true;
    case SpvOpTypePointer:
        type->item = type_named(module, second);
        return true;
    default:
        return fail_input(reader->error, "storage buffers and unsized arrays are not supported");
    }
}

// ---- Constants

static bool join_constants(const Module *module, const Instruction *composite, Word *words,
                           int count) {
    int filled = 0;
    for (int i = 0; i < composite->operand_count; i++) {
        const Word *part = definition(module, operand(composite, i))->constant;
        const int size = type_of(module, operand(composite, i))->words;
        if (!part || filled + size > count)
            return false;
        memcpy(words + filled, part, size * sizeof *part);
        filled += size;
    }
    return filled == count;
}

static bool read_constant(ModuleReader *reader, const Instruction *instruction) {
    const int count = type_named(reader->module, instruction->type)->words;
    Word *words = new_words(reader, count, sizeof *words);
    if (!words)
        return false;
    const SpvOp op = instruction->op;
    if (op == SpvOpConstantComposite || op == SpvOpSpecConstantComposite) {
        if (!join_constants(reader->module, instruction, words, count))
            return fail_malformed(reader->error);
    } else if (count > 0) {
        const bool is_true = op == SpvOpConstantTrue || op == SpvOpSpecConstantTrue;
        words->bits = is_true ? 1 : operand(instruction, 0);
    }
    reader->module->definitions[instruction->result].constant = words;
    return true;
}

bool read_declaration(ModuleReader *reader, const Instruction *instruction) {
    const SpvOp op = instruction->op;
    if (op == SpvOpUndef || (op >= SpvOpConstantTrue && op <= SpvOpSpecConstantComposite))
        return !instruction->result || read_constant(reader, instruction);
    if (op == SpvOpSpecConstantOp)
        return fail_input(reader->error, "sums of specialisation constants are not supported");
    if (op < SpvOpTypeVoid || op > SpvOpTypeFunction)
        return true;
    SpirvType *type = arena_new(reader->arena, 1, sizeof *type, reader->error);
    if (!type || !make_type(reader, type, instruction))
        return false;
    reader->module->definitions[instruction->result].type = type;
    return true;
}
