// SPIR-V's own instructions on single words.
#include "core/compiler/translate/formulas.h"

#include <math.h>

Node *dot_product(Builder *builder, Node *const *a, int a_stride, Node *const *b, int count) {
    Node *sum = NUMBER(0);
    for (int i = 0; i < count; i++)
        sum = ADD(sum, MULTIPLY(a[i * a_stride], b[i]));
    return sum;
}

// One instruction serves if an operand is known to be a number. Another makes it one.
Node *extreme(Builder *builder, Op with_limit, Node *a, Node *b) {
    const bool b_is_limit = b->never_nan || (!a->never_nan && is_frame_constant(b));
    Node *limit = b_is_limit ? b : a;
    if (!limit->never_nan)
        limit = build2(builder, with_limit, limit,
                       NUMBER(with_limit == OP_AT_MOST_LIMIT ? INFINITY : -INFINITY));
    return build2(builder, with_limit, b_is_limit ? a : b, limit);
}

Node *float_bits(Builder *builder, Node *x) {
    if (x->never_nan)
        return UNARY(TO_BITS, x);
    return SELECT(BINARY(EQUAL, x, x), UNARY(TO_BITS, x), INTEGER(0x7fc00000));
}

static Node *compare(Builder *builder, SpvOp op, Node *a, Node *b) {
    switch (op) {
    case SpvOpFOrdEqual:
        return BINARY(EQUAL, a, b);
    case SpvOpFOrdNotEqual: // what some versions of glslang write for !=
    case SpvOpFUnordNotEqual:
        return UNARY(NOT, BINARY(EQUAL, a, b));
    case SpvOpFOrdLessThan:
        return BINARY(LESS, a, b);
    case SpvOpFOrdGreaterThan:
        return BINARY(LESS, b, a);
    case SpvOpFOrdLessThanEqual:
        return BINARY(AT_MOST, a, b);
    case SpvOpFOrdGreaterThanEqual:
        return BINARY(AT_MOST, b, a);
    case SpvOpIsNan:
        return UNARY(NOT, BINARY(EQUAL, a, a));
    case SpvOpIsInf:
        return BINARY(EQUAL, UNARY(ABS, a), NUMBER(INFINITY));
    case SpvOpIEqual:
        return BINARY(INT_EQUAL, a, b);
    case SpvOpINotEqual:
        return UNARY(NOT, BINARY(INT_EQUAL, a, b));
    case SpvOpSLessThan:
        return BINARY(INT_LESS, a, b);
    case SpvOpSGreaterThan:
        return BINARY(INT_LESS, b, a);
    case SpvOpSLessThanEqual:
        return UNARY(NOT, BINARY(INT_LESS, b, a));
    case SpvOpSGreaterThanEqual:
        return UNARY(NOT, BINARY(INT_LESS, a, b));
    case SpvOpULessThan:
        return BINARY(UINT_LESS, a, b);
    case SpvOpUGreaterThan:
        return BINARY(UINT_LESS, b, a);
    case SpvOpULessThanEqual:
        return UNARY(NOT, BINARY(UINT_LESS, b, a));
    case SpvOpUGreaterThanEqual:
        return UNARY(NOT, BINARY(UINT_LESS, a, b));
    case SpvOpLogicalEqual:
        return UNARY(NOT, BINARY(XOR, a, b));
    default:
        return NULL;
    }
}

// The lowest `count` bits, for any count from 0 to 32.
static Node *low_bits(Builder *builder, Node *count) {
    Node *ones = BINARY(INT_SUBTRACT, BINARY(SHIFT_LEFT, INTEGER(1), count), INTEGER(1));
    return SELECT(BINARY(UINT_LESS, count, INTEGER(32)), ones, INTEGER(-1));
}

static Node *extract_field(Builder *builder, Node *const x[3], bool is_signed) {
    Node *mask = low_bits(builder, x[2]);
    Node *field = BINARY(BIT_AND, BINARY(SHIFT_RIGHT, x[0], x[1]), mask);
    Node *sign = BINARY(BIT_XOR, mask, BINARY(SHIFT_RIGHT, mask, INTEGER(1)));
    return is_signed ? BINARY(INT_SUBTRACT, BINARY(BIT_XOR, field, sign), sign) : field;
}

static Node *insert_field(Builder *builder, Node *const x[4]) {
    Node *mask = BINARY(SHIFT_LEFT, low_bits(builder, x[3]), x[2]);
    Node *change = BINARY(BIT_XOR, x[0], BINARY(SHIFT_LEFT, x[1], x[2]));
    return BINARY(BIT_XOR, x[0], BINARY(BIT_AND, change, mask));
}

static Node *remainder_of(Builder *builder, Op divide, Node *a, Node *b) {
    return BINARY(INT_SUBTRACT, a, BINARY(INT_MULTIPLY, build2(builder, divide, a, b), b));
}

static Op core_operation(SpvOp op) {
    static const struct {
        SpvOp spirv;
        Op op;
    } same[] = {
        {SpvOpFAdd, OP_ADD},
        {SpvOpFSub, OP_SUBTRACT},
        {SpvOpFMul, OP_MULTIPLY},
        {SpvOpVectorTimesScalar, OP_MULTIPLY},
        {SpvOpMatrixTimesScalar, OP_MULTIPLY},
        {SpvOpFDiv, OP_DIVIDE},
        {SpvOpFNegate, OP_NEGATE},
        {SpvOpIAdd, OP_INT_ADD},
        {SpvOpISub, OP_INT_SUBTRACT},
        {SpvOpIMul, OP_INT_MULTIPLY},
        {SpvOpSDiv, OP_INT_DIVIDE},
        {SpvOpUDiv, OP_UINT_DIVIDE},
        {SpvOpBitwiseAnd, OP_BIT_AND},
        {SpvOpBitwiseOr, OP_BIT_OR},
        {SpvOpBitwiseXor, OP_BIT_XOR},
        {SpvOpShiftLeftLogical, OP_SHIFT_LEFT},
        {SpvOpShiftRightLogical, OP_SHIFT_RIGHT},
        {SpvOpShiftRightArithmetic, OP_SHIFT_SIGNED},
        {SpvOpBitCount, OP_COUNT_BITS},
        {SpvOpBitReverse, OP_REVERSE_BITS},
        {SpvOpLogicalAnd, OP_AND},
        {SpvOpLogicalOr, OP_OR},
        {SpvOpLogicalNotEqual, OP_XOR},
        {SpvOpLogicalNot, OP_NOT},
        {SpvOpConvertSToF, OP_FROM_INT},
        {SpvOpConvertUToF, OP_FROM_UINT},
        {SpvOpConvertFToS, OP_TO_INT},
        {SpvOpConvertFToU, OP_TO_UINT},
    };
    for (size_t i = 0; i < COUNT_OF(same); i++)
        if (same[i].spirv == op)
            return same[i].op;
    return OPERATION_COUNT;
}

// Passes on only the operands that the operation has.
static Node *apply(Builder *builder, Op op, Node *const x[2]) {
    return build2(builder, op, x[0], operations[op].operands[1] == TYPE_NONE ? NULL : x[1]);
}

Node *core_formula(Builder *builder, uint32_t op, Node *const x[]) {
    Node *a = x[0], *b = x[1];
    const Op same = core_operation(op);
    if (same != OPERATION_COUNT)
        return apply(builder, same, x);
    switch (op) {
    case SpvOpFMod:
        return SUBTRACT(a, MULTIPLY(b, UNARY(FLOOR, DIVIDE(a, b))));
    case SpvOpFRem:
        return SUBTRACT(a, MULTIPLY(b, UNARY(TRUNCATE, DIVIDE(a, b))));
    case SpvOpSMod: // GLSL's %, which is undefined below 0; GPUs give the dividend's sign
    case SpvOpSRem:
        return remainder_of(builder, OP_INT_DIVIDE, a, b);
    case SpvOpUMod:
        return remainder_of(builder, OP_UINT_DIVIDE, a, b);
    case SpvOpSNegate:
        return BINARY(INT_SUBTRACT, INTEGER(0), a);
    case SpvOpNot:
        return BINARY(BIT_XOR, a, INTEGER(-1));
    case SpvOpSelect:
        return SELECT(a, b, x[2]);
    case SpvOpBitFieldInsert:
        return insert_field(builder, x);
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract:
        return extract_field(builder, x, op == SpvOpBitFieldSExtract);
    case SpvOpQuantizeToF16:
        return UNARY(FROM_HALF, UNARY(TO_HALF, a));
    default:
        return compare(builder, op, a, b);
    }
}
