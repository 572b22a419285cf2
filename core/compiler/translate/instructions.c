// The instructions within a block: memory, composites and arithmetic.
#include "core/compiler/translate/formulas.h"
#include "core/compiler/translate/translator.h"

void fail_unsupported(Translator *t, const Instruction *instruction) {
    if (instruction->op == SpvOpExtInst)
        BUILD_FAIL(&t->builder, "a built-in function is not supported (GLSL.std.450 number %u)",
                   operand(instruction, 1));
    BUILD_FAIL(&t->builder, "an operation is not supported (SPIR-V opcode %u)", instruction->op);
}

Nodes single_word(Translator *t, Node *word) {
    const Nodes words = new_nodes(&t->builder, 1);
    words.items[0] = word;
    return words;
}

static Nodes new_result_words(Translator *t, const Instruction *instruction) {
    return new_nodes(&t->builder, type_named(t->module, instruction->type)->words);
}

Nodes translate_each_word(Translator *t, const Instruction *instruction, int first,
                          Formula *formula, uint32_t which) {
    const Nodes result = new_result_words(t, instruction);
    Nodes operands[MAX_FORMULA_OPERANDS];
    if (instruction->operand_count <= first || result.count == 0)
        fail_unsupported(t, instruction);
    for (int k = 0; k < MAX_FORMULA_OPERANDS; k++) {
        const bool given = first + k < instruction->operand_count;
        operands[k] = given ? value_of(t, operand(instruction, first + k)) : operands[0];
        if (operands[k].count != 1 && operands[k].count != result.count)
            fail_unsupported(t, instruction);
    }
    for (int i = 0; i < result.count; i++) {
        Node *x[MAX_FORMULA_OPERANDS];
        for (int k = 0; k < MAX_FORMULA_OPERANDS; k++)
            x[k] = operands[k].items[operands[k].count == 1 ? 0 : i];
        if (!(result.items[i] = formula(&t->builder, which, x)))
            fail_unsupported(t, instruction);
    }
    return result;
}

// ---- Composites

static Nodes construct(Translator *t, const Instruction *instruction) {
    Nodes result = new_result_words(t, instruction);
    int filled = 0;
    for (int i = 0; i < instruction->operand_count; i++) {
        const Nodes part = value_of(t, operand(instruction, i));
        if (filled + part.count > result.count)
            build_fail_malformed(&t->builder);
        memcpy(result.items + filled, part.items, part.count * sizeof(Node *));
        filled += part.count;
    }
    result.count = filled;
    return result;
}

static Nodes shuffle(Translator *t, const Instruction *instruction) {
    const Nodes result = new_result_words(t, instruction);
    const Nodes a = value_of(t, operand(instruction, 0)), b = value_of(t, operand(instruction, 1));
    if (a.count == 0)
        build_fail_malformed(&t->builder);
    for (int i = 0; i < result.count; i++) {
        const uint32_t index = operand(instruction, 2 + i), in_b = index - a.count;
        result.items[i] = index < (uint32_t)a.count  ? a.items[index]
                          : in_b < (uint32_t)b.count ? b.items[in_b]
                                                     : a.items[0];
    }
    return result;
}

// The part of a value that the operands from `first` on lead to. They are literals, or else ids.
static Pointer part_of(Translator *t, Pointer pointer, const Instruction *instruction, int first,
                       bool literal) {
    for (int i = first; i < instruction->operand_count; i++) {
        const uint32_t index = operand(instruction, i);
        pointer = pointer_enter(
            t, pointer, literal ? constant_int(&t->builder, index) : words_of(t, index, 1)[0]);
    }
    return pointer;
}

static Nodes extract(Translator *t, const Instruction *instruction) {
    const SpirvId whole = operand(instruction, 0);
    const Pointer part = part_of(t, (Pointer){.type = type_of(t->module, whole)}, instruction, 1,
                                 instruction->op == SpvOpCompositeExtract);
    return pick_words(&t->builder, value_of(t, whole), part);
}

static Nodes insert(Translator *t, const Instruction *instruction) {
    const bool literal = instruction->op == SpvOpCompositeInsert;
    const SpirvId whole = operand(instruction, literal ? 1 : 0);
    const Nodes words = value_of(t, operand(instruction, literal ? 0 : 1));
    const Pointer part =
        part_of(t, (Pointer){.type = type_of(t->module, whole)}, instruction, 2, literal);
    check_type(t, part.type, words);
    return replace_words(&t->builder, value_of(t, whole), part, words);
}

// ---- Vectors and matrices

static int columns_of(const SpirvType *type) {
    return type->op == SpvOpTypeMatrix ? type->length : 1;
}

// A vector is a row on the left and a column on the right, but the other way in an outer product.
static Nodes multiply(Translator *t, const Instruction *instruction) {
    const SpirvId left = operand(instruction, 0), right = operand(instruction, 1);
    const Nodes a = value_of(t, left), b = value_of(t, right);
    const int inner =
        instruction->op == SpvOpOuterProduct ? 1 : b.count / columns_of(type_of(t->module, right));
    if (inner == 0 || a.count > 16 || b.count > 16)
        build_fail_malformed(&t->builder);
    const int rows = a.count / inner, columns = b.count / inner;
    const Nodes product = new_nodes(&t->builder, rows * columns);
    for (int i = 0; i < product.count; i++)
        product.items[i] =
            dot_product(&t->builder, a.items + i % rows, rows, b.items + i / rows * inner, inner);
    return product;
}

static Nodes transpose(Translator *t, SpirvId matrix) {
    const Nodes before = value_of(t, matrix), after = new_nodes(&t->builder, before.count);
    const int columns = columns_of(type_of(t->module, matrix)), rows = before.count / columns;
    for (int i = 0; i < after.count; i++)
        after.items[i] = before.items[i % columns * rows + i / columns];
    return after;
}

static Nodes any_or_all(Translator *t, Nodes truths, bool all) {
    Node *result = constant(&t->builder, TYPE_BOOL, all);
    for (int i = 0; i < truths.count; i++)
        result = build2(&t->builder, all ? OP_AND : OP_OR, result, truths.items[i]);
    return single_word(t, result);
}

// ---- Words

static Node *bitcast(Builder *builder, uint32_t type, Node *const x[]) {
    if (x[0]->type == type)
        return x[0];
    return type == TYPE_FLOAT ? UNARY(FROM_BITS, x[0]) : float_bits(builder, x[0]);
}

// Every derivative is fine, and dFdy runs the way of the caller's y.
static Node *derivative(Builder *builder, uint32_t op, Node *const x[]) {
    enum { ALONG_X, ALONG_Y, WIDTH, KINDS };
    switch ((op - SpvOpDPdx) % KINDS) {
    case ALONG_X:
        return UNARY(STEP_X, x[0]);
    case ALONG_Y:
        return MULTIPLY(UNARY(STEP_Y, x[0]), build_frame_input(builder, OP_Y_SIGN, TYPE_FLOAT, 0));
    default:
        return ADD(UNARY(ABS, UNARY(STEP_X, x[0])), UNARY(ABS, UNARY(STEP_Y, x[0])));
    }
}

static Node *upper_word(Builder *builder, SpvOp op, Node *a, Node *b, Node *lower) {
    if (op == SpvOpIAddCarry || op == SpvOpISubBorrow)
        return build_to_bits(builder, op == SpvOpIAddCarry ? BINARY(UINT_LESS, lower, a)
                                                           : BINARY(UINT_LESS, a, b));
    Node *high = BINARY(MULTIPLY_HIGH, a, b);
    if (op == SpvOpUMulExtended)
        return high;
    high = BINARY(INT_SUBTRACT, high, BINARY(BIT_AND, BINARY(SHIFT_SIGNED, a, INTEGER(31)), b));
    return BINARY(INT_SUBTRACT, high, BINARY(BIT_AND, BINARY(SHIFT_SIGNED, b, INTEGER(31)), a));
}

// The lower words, and then the upper.
static Nodes widen(Translator *t, const Instruction *instruction) {
    const SpvOp op = instruction->op;
    const Nodes a = value_of(t, operand(instruction, 0));
    Node **b = words_of(t, operand(instruction, 1), a.count);
    const Nodes result = new_nodes(&t->builder, 2 * a.count);
    const Op lower = op == SpvOpIAddCarry    ? OP_INT_ADD
                     : op == SpvOpISubBorrow ? OP_INT_SUBTRACT
                                             : OP_INT_MULTIPLY;
    for (int i = 0; i < a.count; i++) {
        result.items[i] = build2(&t->builder, lower, a.items[i], b[i]);
        result.items[a.count + i] = upper_word(&t->builder, op, a.items[i], b[i], result.items[i]);
    }
    return result;
}

static Nodes compute_words(Translator *t, const Instruction *instruction) {
    const SpvOp op = instruction->op;
    const SpirvType *type = type_named(t->module, instruction->type);
    if (op >= SpvOpSampledImage && op <= SpvOpImageQuerySamples)
        return translate_texture(t, instruction);
    if (op >= SpvOpVectorTimesMatrix && op <= SpvOpDot)
        return multiply(t, instruction);
    if (op >= SpvOpIAddCarry && op <= SpvOpSMulExtended)
        return widen(t, instruction);
    if (op >= SpvOpDPdx && op <= SpvOpFwidthCoarse)
        return t->has_quads ? translate_each_word(t, instruction, 0, derivative, op)
                            : zeros_of(t, type);
    if (op == SpvOpBitcast && type->words > 0)
        return translate_each_word(t, instruction, 0, bitcast, type_of_word(type, 0));
    // glslang gives HLSL's remainder the sign of the divisor, as GLSL's mod has.
    return translate_each_word(t, instruction, 0, core_formula,
                               op == SpvOpFMod && t->module->hlsl ? SpvOpFRem : op);
}

static Nodes compute(Translator *t, const Instruction *instruction) {
    const SpirvId first = operand(instruction, 0);
    switch (instruction->op) {
    case SpvOpLoad:
        return load_words(t, pointer_of(t, first));
    case SpvOpPhi:
        return load_words(t, pointer_of(t, instruction->result));
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
        return value_of(t, first);
    case SpvOpCompositeConstruct:
        return construct(t, instruction);
    case SpvOpVectorShuffle:
        return shuffle(t, instruction);
    case SpvOpCompositeExtract:
    case SpvOpVectorExtractDynamic:
        return extract(t, instruction);
    case SpvOpCompositeInsert:
    case SpvOpVectorInsertDynamic:
        return insert(t, instruction);
    case SpvOpTranspose:
        return transpose(t, first);
    case SpvOpAny:
    case SpvOpAll:
        return any_or_all(t, value_of(t, first), instruction->op == SpvOpAll);
    case SpvOpExtInst:
        return translate_glsl(t, instruction);
    default:
        return compute_words(t, instruction);
    }
}

void translate_instruction(Translator *t, const Instruction *instruction) {
    const SpirvId first = operand(instruction, 0), second = operand(instruction, 1);
    switch (instruction->op) {
    case SpvOpNop:
    case SpvOpUndef:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpLoopMerge:
    case SpvOpSelectionMerge:
        break;
    case SpvOpVariable:
        if (second)
            store_words(t, pointer_of(t, instruction->result), value_of(t, second));
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        meaning(t, instruction->result)->pointer =
            part_of(t, pointer_of(t, first), instruction, 1, false);
        break;
    case SpvOpStore:
        store_words(t, pointer_of(t, first), value_of(t, second));
        break;
    case SpvOpFunctionCall:
        translate_call(t, instruction);
        break;
    default:
        define_value(t, instruction, compute(t, instruction));
    }
}
