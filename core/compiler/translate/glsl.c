// The GLSL.std.450 instructions that do not work word by word.
#include "core/compiler/translate/formulas.h"
#include "core/compiler/translate/translator.h"

enum { FIRST_ARGUMENT = 2 }; // after the set and the number

// ---- Geometry

static Node *dot(Builder *builder, Nodes a, Node *const *b) {
    return dot_product(builder, a.items, 1, b, a.count);
}

static Node *length_of(Builder *builder, Nodes v) {
    return v.count == 1 ? UNARY(ABS, v.items[0]) : UNARY(SQRT, dot(builder, v, v.items));
}

// a * a_scale + b * b_scale, where `b` may be NULL.
static Nodes combine(Builder *builder, Nodes a, Node *a_scale, Node *const *b, Node *b_scale) {
    const Nodes sum = new_nodes(builder, a.count);
    for (int i = 0; i < a.count; i++)
        sum.items[i] = ADD(MULTIPLY(a.items[i], a_scale), b ? MULTIPLY(b[i], b_scale) : NUMBER(0));
    return sum;
}

static Nodes cross(Builder *builder, Node *const *a, Node *const *b) {
    const Nodes product = new_nodes(builder, 3);
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        product.items[i] = SUBTRACT(MULTIPLY(a[j], b[k]), MULTIPLY(a[k], b[j]));
    }
    return product;
}

static Nodes refract(Builder *builder, Nodes incident, Node *const *normal, Node *ratio) {
    Node *cosine = dot(builder, incident, normal);
    Node *square = SUBTRACT(
        NUMBER(1), MULTIPLY(MULTIPLY(ratio, ratio), SUBTRACT(NUMBER(1), MULTIPLY(cosine, cosine))));
    Node *bend = UNARY(NEGATE, ADD(MULTIPLY(ratio, cosine), UNARY(SQRT, square)));
    const Nodes ray = combine(builder, incident, ratio, normal, bend);
    for (int i = 0; i < ray.count; i++)
        ray.items[i] = SELECT(BINARY(LESS, square, NUMBER(0)), NUMBER(0), ray.items[i]);
    return ray;
}

static Nodes geometry(Translator *t, const Instruction *instruction, Nodes a) {
    Builder *builder = &t->builder;
    const uint32_t function = operand(instruction, 1);
    if (function == GLSLstd450Length)
        return single_word(t, length_of(builder, a));
    if (function == GLSLstd450Normalize)
        return combine(builder, a, DIVIDE(NUMBER(1), length_of(builder, a)), NULL, NULL);
    Node **b = words_of(t, operand(instruction, FIRST_ARGUMENT + 1), a.count);
    const SpirvId third = operand(instruction, FIRST_ARGUMENT + 2);
    switch (function) {
    case GLSLstd450Distance:
        return single_word(t, length_of(builder, combine(builder, a, NUMBER(1), b, NUMBER(-1))));
    case GLSLstd450Cross:
        return cross(builder, words_of(t, operand(instruction, FIRST_ARGUMENT), 3), b);
    case GLSLstd450Reflect:
        return combine(builder, a, NUMBER(1), b, MULTIPLY(dot(builder, a, b), NUMBER(-2)));
    case GLSLstd450Refract:
        return refract(builder, a, b, words_of(t, third, 1)[0]);
    default: {
        Node *facing = dot_product(builder, b, 1, words_of(t, third, a.count), a.count);
        Node *sign = SELECT(BINARY(LESS, facing, NUMBER(0)), NUMBER(1), NUMBER(-1));
        return combine(builder, a, sign, NULL, NULL);
    }
    }
}

// ---- Matrices

// Of the rows and the columns whose bits are set. Equal minors are computed once, as all else is.
static Node *determinant(Builder *builder, Node *const *matrix, int size, unsigned rows,
                         unsigned columns) {
    if (!columns)
        return NUMBER(1);
    Node *const *column = matrix + __builtin_ctz(columns) * size;
    Node *sum = NUMBER(0);
    bool negative = false;
    for (unsigned left = rows; left; left &= left - 1, negative = !negative) {
        const int row = __builtin_ctz(left);
        Node *term = MULTIPLY(column[row], determinant(builder, matrix, size, rows & ~(1U << row),
                                                       columns & (columns - 1)));
        sum = negative ? SUBTRACT(sum, term) : ADD(sum, term);
    }
    return sum;
}

static Nodes determinant_or_inverse(Translator *t, Nodes matrix, bool invert) {
    Builder *builder = &t->builder;
    const int size = matrix.count == 4 ? 2 : matrix.count == 9 ? 3 : 4;
    if (matrix.count != size * size)
        build_fail_malformed(builder);
    const unsigned all = (1U << size) - 1;
    Node *whole = determinant(builder, matrix.items, size, all, all);
    if (!invert)
        return single_word(t, whole);
    const Nodes inverse = new_nodes(builder, matrix.count);
    for (int i = 0; i < matrix.count; i++) {
        const int column = i / size, row = i % size;
        Node *minor =
            determinant(builder, matrix.items, size, all & ~(1U << column), all & ~(1U << row));
        inverse.items[i] = MULTIPLY(minor, DIVIDE(NUMBER((row + column) % 2 ? -1 : 1), whole));
    }
    return inverse;
}

// ---- Packing

typedef struct {
    int count;
    enum { SIGNED_UNIT, UNSIGNED_UNIT, HALF } form;
} Packing;

static Packing packing_of(uint32_t function) {
    switch (function) {
    case GLSLstd450PackSnorm4x8:
    case GLSLstd450UnpackSnorm4x8:
        return (Packing){4, SIGNED_UNIT};
    case GLSLstd450PackUnorm4x8:
    case GLSLstd450UnpackUnorm4x8:
        return (Packing){4, UNSIGNED_UNIT};
    case GLSLstd450PackSnorm2x16:
    case GLSLstd450UnpackSnorm2x16:
        return (Packing){2, SIGNED_UNIT};
    case GLSLstd450PackUnorm2x16:
    case GLSLstd450UnpackUnorm2x16:
        return (Packing){2, UNSIGNED_UNIT};
    default:
        return (Packing){2, HALF};
    }
}

static float greatest_field(Packing packing) {
    return (1 << (32 / packing.count - (packing.form == SIGNED_UNIT))) - 1;
}

static Node *pack(Builder *builder, Packing packing, Node *const *values) {
    const int bits = 32 / packing.count;
    Node *word = INTEGER(0);
    for (int i = 0; i < packing.count; i++) {
        Node *unit = GREATER(values[i], NUMBER(packing.form == SIGNED_UNIT ? -1 : 0));
        Node *scaled = MULTIPLY(LESSER(unit, NUMBER(1)), NUMBER(greatest_field(packing)));
        Node *field =
            packing.form == HALF ? UNARY(TO_HALF, values[i]) : UNARY(TO_INT, UNARY(ROUND, scaled));
        field = BINARY(BIT_AND, field, INTEGER((1 << bits) - 1));
        word = BINARY(BIT_OR, word, BINARY(SHIFT_LEFT, field, INTEGER(i * bits)));
    }
    return word;
}

static Nodes unpack(Builder *builder, Packing packing, Node *word) {
    const int bits = 32 / packing.count;
    const Nodes values = new_nodes(builder, packing.count);
    for (int i = 0; i < packing.count; i++) {
        Node *at_top = BINARY(SHIFT_LEFT, word, INTEGER(32 - (i + 1) * bits));
        Node *field =
            build2(builder, packing.form == SIGNED_UNIT ? OP_SHIFT_SIGNED : OP_SHIFT_RIGHT, at_top,
                   INTEGER(32 - bits));
        Node *unit = DIVIDE(UNARY(FROM_INT, field), NUMBER(greatest_field(packing)));
        values.items[i] =
            packing.form == HALF ? UNARY(FROM_HALF, field) : GREATER(unit, NUMBER(-1));
    }
    return values;
}

// ---- Two results

// Zero, subnormals, infinity and NaN stay as they are, with an exponent of 0.
static void split_exponent(Builder *builder, Node *x, Node **fraction, Node **exponent) {
    Node *bits = float_bits(builder, x);
    Node *biased = BINARY(BIT_AND, BINARY(SHIFT_RIGHT, bits, INTEGER(23)), INTEGER(0xff));
    Node *normal = BINARY(UINT_LESS, BINARY(INT_SUBTRACT, biased, INTEGER(1)), INTEGER(254));
    *exponent = SELECT(normal, BINARY(INT_SUBTRACT, biased, INTEGER(126)), INTEGER(0));
    *fraction =
        UNARY(FROM_BITS, BINARY(INT_SUBTRACT, bits, BINARY(SHIFT_LEFT, *exponent, INTEGER(23))));
}

// modf and frexp. The second part goes through a pointer, or after the first in a struct.
static Nodes split(Translator *t, const Instruction *instruction, Nodes x) {
    Builder *builder = &t->builder;
    const uint32_t function = operand(instruction, 1);
    const Nodes both = new_nodes(builder, 2 * x.count);
    Node **first = both.items, **second = both.items + x.count;
    for (int i = 0; i < x.count; i++) {
        if (function == GLSLstd450Frexp || function == GLSLstd450FrexpStruct) {
            split_exponent(builder, x.items[i], &first[i], &second[i]);
        } else {
            second[i] = UNARY(TRUNCATE, x.items[i]);
            first[i] = SUBTRACT(x.items[i], second[i]);
        }
    }
    if (function == GLSLstd450ModfStruct || function == GLSLstd450FrexpStruct)
        return both;
    store_words(t, pointer_of(t, operand(instruction, FIRST_ARGUMENT + 1)),
                (Nodes){second, x.count});
    return (Nodes){first, x.count};
}

Nodes translate_glsl(Translator *t, const Instruction *instruction) {
    const uint32_t function = operand(instruction, 1);
    const SpirvId first = operand(instruction, FIRST_ARGUMENT);
    if (operand(instruction, 0) != t->module->glsl_instructions ||
        (function >= GLSLstd450InterpolateAtCentroid && function <= GLSLstd450InterpolateAtOffset))
        fail_unsupported(t, instruction);
    const Packing packing = packing_of(function);
    if (function >= GLSLstd450Length && function <= GLSLstd450Refract)
        return geometry(t, instruction, value_of(t, first));
    if (function >= GLSLstd450PackSnorm4x8 && function <= GLSLstd450PackHalf2x16)
        return single_word(t, pack(&t->builder, packing, words_of(t, first, packing.count)));
    if (function >= GLSLstd450UnpackSnorm2x16 && function <= GLSLstd450UnpackUnorm4x8)
        return unpack(&t->builder, packing, words_of(t, first, 1)[0]);
    switch (function) {
    case GLSLstd450Determinant:
    case GLSLstd450MatrixInverse:
        return determinant_or_inverse(t, value_of(t, first), function == GLSLstd450MatrixInverse);
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct:
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct:
        return split(t, instruction, value_of(t, first));
    default:
        return translate_each_word(t, instruction, FIRST_ARGUMENT, glsl_formula, function);
    }
}
