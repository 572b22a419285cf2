// The GLSL.std.450 instructions on single words.
#include <math.h>

#include "core/compiler/translate/formulas.h"

enum { MAX_MULTIPLIED_POWER = 8 };

static Node *exponential(Builder *builder, Node *x) {
    return UNARY(EXP2, MULTIPLY(x, NUMBER(M_LOG2E)));
}

static Node *logarithm(Builder *builder, Node *x) {
    return MULTIPLY(UNARY(LOG2, x), NUMBER(M_LN2));
}

// NaN gives `low`.
static Node *clamp(Builder *builder, Node *x, Node *low, Node *high) {
    return LESSER(GREATER(x, low), high);
}

static Node *with_sign_of(Builder *builder, Node *size, Node *x) {
    return SELECT(BINARY(LESS, x, NUMBER(0)), UNARY(NEGATE, size), size);
}

static Node *whole_power(Builder *builder, Node *base, int exponent) {
    if (exponent < 2)
        return exponent == 0 ? NUMBER(1) : base;
    Node *root = whole_power(builder, base, exponent / 2), *square = MULTIPLY(root, root);
    return exponent % 2 ? MULTIPLY(square, base) : square;
}

// GPUs' compilers multiply out small powers, and shaders rely on that for negative bases. Any
// other power of one is NaN there, which shaders clamp to 0 or show as black.
static Node *power(Builder *builder, Node *base, Node *exponent) {
    const float value = exponent->op == OP_CONSTANT ? word_of(exponent).real : NAN;
    if (value >= 0 && value <= MAX_MULTIPLIED_POWER && value == floorf(value))
        return whole_power(builder, base, (int)value);
    if (value == 0.5f)
        return UNARY(SQRT, GREATER(base, NUMBER(0)));
    return UNARY(EXP2, MULTIPLY(UNARY(LOG2_OF_BASE, base), exponent));
}

// The other side of a right triangle whose hypotenuse is 1, or 0 if there is none.
static Node *other_side(Builder *builder, Node *x) {
    Node *square = MULTIPLY(SUBTRACT(NUMBER(1), x), ADD(x, NUMBER(1)));
    return UNARY(SQRT, GREATER(square, NUMBER(0)));
}

// Shaders rely on NaN beyond -1 and 1, but a little way beyond is only a rounding error.
static Node *if_within_one(Builder *builder, Node *x, Node *result) {
    return SELECT(BINARY(AT_MOST, UNARY(ABS, x), NUMBER(1.0001f)), result, NUMBER(NAN));
}

// The formulas for odd functions cancel near 0, where x + cubic * x^3 serves better.
static Node *near_zero(Builder *builder, Node *x, float cubic, Node *otherwise) {
    Node *square = MULTIPLY(x, x);
    Node *series = ADD(x, MULTIPLY(MULTIPLY(x, NUMBER(cubic)), square));
    return SELECT(BINARY(LESS, square, NUMBER(0.0025f)), series, otherwise);
}

static Node *hyperbolic(Builder *builder, enum GLSLstd450 function, Node *x) {
    Node *one = NUMBER(1), *half = NUMBER(0.5f);
    if (function == GLSLstd450Sinh || function == GLSLstd450Cosh) {
        Node *rising = MULTIPLY(exponential(builder, UNARY(ABS, x)), half);
        Node *falling = DIVIDE(NUMBER(0.25f), rising);
        return function == GLSLstd450Cosh
                   ? ADD(rising, falling)
                   : near_zero(builder, x, 1 / 6.0f,
                               with_sign_of(builder, SUBTRACT(rising, falling), x));
    }
    if (function == GLSLstd450Tanh) {
        Node *growth = UNARY(EXP2, MULTIPLY(x, NUMBER(2 * M_LOG2E)));
        return near_zero(builder, x, -1 / 3.0f, SUBTRACT(one, DIVIDE(NUMBER(2), ADD(growth, one))));
    }
    if (function == GLSLstd450Atanh)
        return near_zero(builder, x, 1 / 3.0f,
                         MULTIPLY(logarithm(builder, DIVIDE(ADD(one, x), SUBTRACT(one, x))), half));
    if (function == GLSLstd450Acosh)
        return logarithm(builder, ADD(x, UNARY(SQRT, MULTIPLY(SUBTRACT(x, one), ADD(x, one)))));
    Node *size = logarithm(builder, ADD(UNARY(ABS, x), UNARY(SQRT, ADD(MULTIPLY(x, x), one))));
    return near_zero(builder, x, -1 / 6.0f, with_sign_of(builder, size, x));
}

// Edges may come in either order. If they are equal, it is a step.
// Equal edges make a rising step. But smoothstep(blur, 0., x) is meant to fall, also where the blur
// comes to 0, and does so with a width of -0.
static Node *smoothstep(Builder *builder, Node *from, Node *to, Node *x) {
    const bool falls_to_zero = to->op == OP_CONSTANT && !to->number && from->op != OP_CONSTANT;
    Node *width = falls_to_zero ? UNARY(NEGATE, from) : SUBTRACT(to, from);
    Node *distance = SUBTRACT(x, from);
    Node *share = is_frame_constant(width) ? MULTIPLY(distance, DIVIDE(NUMBER(1), width))
                                           : DIVIDE(distance, width);
    Node *t = clamp(builder, share, NUMBER(0), NUMBER(1));
    return MULTIPLY(MULTIPLY(t, t), SUBTRACT(NUMBER(3), ADD(t, t)));
}

// In two steps, so that every exponent that can give a normal number works.
static Node *scale_by_power(Builder *builder, Node *x, Node *exponent) {
    exponent = BINARY(INT_MIN, BINARY(INT_MAX, exponent, INTEGER(-252)), INTEGER(254));
    Node *half = BINARY(SHIFT_SIGNED, exponent, INTEGER(1));
    Node *const parts[] = {half, BINARY(INT_SUBTRACT, exponent, half)};
    for (int i = 0; i < 2; i++) {
        Node *biased = BINARY(INT_ADD, parts[i], INTEGER(127));
        x = MULTIPLY(x, UNARY(FROM_BITS, BINARY(SHIFT_LEFT, biased, INTEGER(23))));
    }
    return x;
}

static Node *unsigned_extreme(Builder *builder, bool greater, Node *a, Node *b) {
    return SELECT(BINARY(UINT_LESS, a, b), greater ? b : a, greater ? a : b);
}

static Node *integer_formula(Builder *builder, enum GLSLstd450 function, Node *const x[3]) {
    Node *a = x[0], *b = x[1];
    switch (function) {
    case GLSLstd450SAbs:
        return BINARY(INT_MAX, a, BINARY(INT_SUBTRACT, INTEGER(0), a));
    case GLSLstd450SSign:
        return BINARY(INT_MIN, BINARY(INT_MAX, a, INTEGER(-1)), INTEGER(1));
    case GLSLstd450SMin:
        return BINARY(INT_MIN, a, b);
    case GLSLstd450SMax:
        return BINARY(INT_MAX, a, b);
    case GLSLstd450SClamp:
        return BINARY(INT_MIN, BINARY(INT_MAX, a, b), x[2]);
    case GLSLstd450UMin:
    case GLSLstd450UMax:
        return unsigned_extreme(builder, function == GLSLstd450UMax, a, b);
    case GLSLstd450UClamp:
        return unsigned_extreme(builder, false, unsigned_extreme(builder, true, a, b), x[2]);
    case GLSLstd450FindILsb:
        return UNARY(HIGHEST_BIT, BINARY(BIT_AND, a, BINARY(INT_SUBTRACT, INTEGER(0), a)));
    case GLSLstd450FindSMsb:
        return UNARY(HIGHEST_BIT, BINARY(BIT_XOR, a, BINARY(SHIFT_SIGNED, a, INTEGER(31))));
    case GLSLstd450FindUMsb:
        return UNARY(HIGHEST_BIT, a);
    default:
        return NULL;
    }
}

static Node *transcendental(Builder *builder, enum GLSLstd450 function, Node *a, Node *b) {
    switch (function) {
    case GLSLstd450Sin:
        return UNARY(SIN, a);
    case GLSLstd450Cos:
        return UNARY(COS, a);
    case GLSLstd450Tan:
        return DIVIDE(UNARY(SIN, a), UNARY(COS, a));
    case GLSLstd450Asin:
        return if_within_one(builder, a, BINARY(ATAN2, a, other_side(builder, a)));
    case GLSLstd450Acos:
        return if_within_one(builder, a, BINARY(ATAN2, other_side(builder, a), a));
    case GLSLstd450Atan:
        return BINARY(ATAN2, a, NUMBER(1));
    case GLSLstd450Atan2:
        return BINARY(ATAN2, a, b);
    case GLSLstd450Pow:
        return power(builder, a, b);
    case GLSLstd450Exp:
        return exponential(builder, a);
    case GLSLstd450Log:
        return logarithm(builder, a);
    case GLSLstd450Exp2:
        return UNARY(EXP2, a);
    case GLSLstd450Log2:
        return UNARY(LOG2, a);
    default:
        return hyperbolic(builder, function, a);
    }
}

Node *glsl_formula(Builder *builder, uint32_t function, Node *const x[]) {
    Node *a = x[0], *b = x[1], *c = x[2];
    if (function >= GLSLstd450Sin && function <= GLSLstd450Log2)
        return transcendental(builder, function, a, b);
    switch (function) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven:
        return UNARY(ROUND, a);
    case GLSLstd450Trunc:
        return UNARY(TRUNCATE, a);
    case GLSLstd450FAbs:
        return UNARY(ABS, a);
    case GLSLstd450FSign:
        return SELECT(BINARY(LESS, NUMBER(0), a), NUMBER(1),
                      SELECT(BINARY(LESS, a, NUMBER(0)), NUMBER(-1), NUMBER(0)));
    case GLSLstd450Floor:
        return UNARY(FLOOR, a);
    case GLSLstd450Ceil:
        return UNARY(NEGATE, UNARY(FLOOR, UNARY(NEGATE, a)));
    case GLSLstd450Fract:
        return SUBTRACT(a, UNARY(FLOOR, a));
    case GLSLstd450Radians:
        return MULTIPLY(a, NUMBER(M_PI / 180));
    case GLSLstd450Degrees:
        return MULTIPLY(a, NUMBER(180 / M_PI));
    case GLSLstd450Sqrt:
        return UNARY(SQRT, a);
    case GLSLstd450InverseSqrt:
        return DIVIDE(NUMBER(1), UNARY(SQRT, a));
    case GLSLstd450FMin:
    case GLSLstd450NMin:
        return LESSER(a, b);
    case GLSLstd450FMax:
    case GLSLstd450NMax:
        return GREATER(a, b);
    case GLSLstd450FClamp:
    case GLSLstd450NClamp:
        return clamp(builder, a, b, c);
    case GLSLstd450FMix: // exact at both ends, since shaders use it to choose
        return ADD(MULTIPLY(a, SUBTRACT(NUMBER(1), c)), MULTIPLY(b, c));
    case GLSLstd450Step:
        return SELECT(BINARY(LESS, b, a), NUMBER(0), NUMBER(1));
    case GLSLstd450SmoothStep:
        return smoothstep(builder, a, b, c);
    case GLSLstd450Fma:
        return ADD(MULTIPLY(a, b), c);
    case GLSLstd450Ldexp:
        return scale_by_power(builder, a, b);
    default:
        return integer_formula(builder, function, x);
    }
}
