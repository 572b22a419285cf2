// Algebraic identities. As under a GPU's compiler, x + 0 is x and 0 - x is -x even for a zero, and
// x * 0 is 0 for every x. The others are exact, short of overflow and underflow.
#include <math.h>

#include "core/compiler/ir/builder.h"

static bool is_float(const Node *node, float value) {
    return node->op == OP_CONSTANT && word_of(node).real == value;
}

static bool is_int(const Node *node, int32_t value) {
    return node->op == OP_CONSTANT && word_of(node).integer == value;
}

// The operand of a node of that op, or NULL.
static Node *inside(const Node *node, Op op) {
    return node->op == op ? node->operands.items[0] : NULL;
}

static bool has_exact_reciprocal(const Node *node) {
    int exponent;
    return node->op == OP_CONSTANT && fabsf(frexpf(word_of(node).real, &exponent)) == 0.5f &&
           exponent > -120 && exponent < 120;
}

static bool is_moderate(const Node *node) {
    return node->op == OP_CONSTANT && fabsf(word_of(node).real) > 0x1p-30f &&
           fabsf(word_of(node).real) < 0x1p30f;
}

static bool is_below_sign_bit(const Node *node) {
    const Node *second = node->operands.count == 2 ? node->operands.items[1] : NULL;
    if (!second || second->op != OP_CONSTANT)
        return false;
    return (node->op == OP_SHIFT_RIGHT && second->number % 32 != 0) ||
           (node->op == OP_BIT_AND && word_of(second).integer >= 0);
}

// max(fract(x), 0), as in the smoothstep of value noise.
static bool is_clamped_fraction(const Node *node) {
    const Node *x = inside(node, OP_AT_LEAST_LIMIT);
    return x && is_float(node->operands.items[1], 0) && x->op == OP_SUBTRACT &&
           inside(x->operands.items[1], OP_FLOOR) == x->operands.items[0];
}

static Node *simplify_product(Builder *builder, Node *a, Node *b) {
    if (is_float(b, 0) || is_float(b, 1))
        return is_float(b, 0) ? constant_float(builder, 0) : a;
    if (is_float(b, -1))
        return build1(builder, OP_NEGATE, a);
    if (a == b && (a->op == OP_ABS || a->op == OP_NEGATE))
        return build2(builder, OP_MULTIPLY, a->operands.items[0], a->operands.items[0]);
    Node *factor = a->op == OP_MULTIPLY ? a->operands.items[1] : NULL;
    if (factor && is_moderate(factor) && is_moderate(b) &&
        (has_exact_reciprocal(factor) || has_exact_reciprocal(b)))
        return build2(builder, OP_MULTIPLY, a->operands.items[0],
                      build2(builder, OP_MULTIPLY, factor, b));
    if (a->op == OP_NEGATE && is_frame_constant(b) && !is_frame_constant(a))
        return build2(builder, OP_MULTIPLY, a->operands.items[0], build1(builder, OP_NEGATE, b));
    return NULL;
}

static Node *simplify_float(Builder *builder, Op op, Node *a, Node *b) {
    switch (op) {
    case OP_ADD:
        if (a->op == OP_NEGATE && !is_float(b, 0))
            return build2(builder, OP_SUBTRACT, b, a->operands.items[0]);
        if (b->op == OP_NEGATE)
            return build2(builder, OP_SUBTRACT, a, b->operands.items[0]);
        return is_float(b, 0) ? a : NULL;
    case OP_SUBTRACT:
        if (b->op == OP_NEGATE)
            return build2(builder, OP_ADD, a, b->operands.items[0]);
        return is_float(b, 0) ? a : is_float(a, 0) ? build1(builder, OP_NEGATE, b) : NULL;
    case OP_MULTIPLY:
        return simplify_product(builder, a, b);
    case OP_DIVIDE:
        if (has_exact_reciprocal(b))
            return build2(builder, OP_MULTIPLY, a, constant_float(builder, 1 / word_of(b).real));
        return NULL;
    case OP_NEGATE:
        return inside(a, OP_NEGATE);
    case OP_ABS:
        return a->op == OP_ABS || a->op == OP_NEGATE ? build1(builder, OP_ABS, a->operands.items[0])
                                                     : NULL;
    case OP_FLOOR:
        return a->op == OP_FLOOR || a->op == OP_FROM_INT ? a : NULL;
    case OP_AT_MOST_LIMIT:
        return is_float(b, 1) && is_clamped_fraction(a) ? a : NULL;
    case OP_FROM_UINT:
        return is_below_sign_bit(a) ? build1(builder, OP_FROM_INT, a) : NULL;
    case OP_STEP_X:
    case OP_STEP_Y:
        return is_frame_constant(a) ? constant_float(builder, 0) : NULL;
    default:
        return NULL;
    }
}

static Node *simplify_int(Builder *builder, Op op, Node *a, Node *b) {
    switch (op) {
    case OP_INT_ADD:
    case OP_INT_SUBTRACT:
    case OP_BIT_OR:
    case OP_BIT_XOR:
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
    case OP_SHIFT_SIGNED:
        return is_int(b, 0) ? a : NULL;
    case OP_INT_MULTIPLY:
        return is_int(b, 0) ? b : is_int(b, 1) ? a : NULL;
    case OP_BIT_AND:
        return is_int(b, 0) ? b : is_int(b, -1) ? a : NULL;
    case OP_INT_DIVIDE:
    case OP_UINT_DIVIDE:
        if (b->op != OP_CONSTANT || word_of(b).integer <= 0)
            return NULL;
        return build2(builder, op == OP_INT_DIVIDE ? OP_INT_DIVIDE_SAFE : OP_UINT_DIVIDE_SAFE, a,
                      b);
    default:
        return NULL;
    }
}

static Node *simplify_select(Builder *builder, Op op, Node *condition, Node *yes, Node *no) {
    if (condition->op == OP_CONSTANT || yes == no)
        return condition->number ? yes : no;
    if (condition->op == OP_NOT)
        return build3(builder, op, condition->operands.items[0], no, yes);
    return NULL;
}

Node *simplify(Builder *builder, Op op, Node *a, Node *b, Node *c) {
    switch (op) {
    case OP_SELECT:
    case OP_INT_SELECT:
        return simplify_select(builder, op, a, b, c);
    case OP_AND:
        return a == b || is_int(b, 1) ? a : is_int(b, 0) ? b : NULL;
    case OP_OR:
        return a == b || is_int(b, 0) ? a : is_int(b, 1) ? b : NULL;
    case OP_NOT:
        return inside(a, OP_NOT);
    case OP_FROM_BITS:
        return inside(a, OP_TO_BITS);
    case OP_TO_BITS:
        return inside(a, OP_FROM_BITS);
    default:
        return operations[op].result == TYPE_FLOAT ? simplify_float(builder, op, a, b)
                                                   : simplify_int(builder, op, a, b);
    }
}
