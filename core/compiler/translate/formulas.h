// GLSL's functions in terms of the IR's operations. Here each corner gets its one result.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

#include "core/compiler/ir/builder.h"

// Shorthands, for a function that has a `builder`.
#define NUMBER(value) constant_float(builder, value)
#define INTEGER(value) constant_int(builder, value)
#define UNARY(op, a) build1(builder, OP_##op, a)
#define BINARY(op, a, b) build2(builder, OP_##op, a, b)
#define ADD(a, b) BINARY(ADD, a, b)
#define SUBTRACT(a, b) BINARY(SUBTRACT, a, b)
#define MULTIPLY(a, b) BINARY(MULTIPLY, a, b)
#define DIVIDE(a, b) BINARY(DIVIDE, a, b)
#define LESSER(a, b) extreme(builder, OP_AT_MOST_LIMIT, a, b)
#define GREATER(a, b) extreme(builder, OP_AT_LEAST_LIMIT, a, b)
#define SELECT(condition, yes, no) build_select(builder, condition, yes, no)

enum { MAX_FORMULA_OPERANDS = 4 };

// These work word by word, and give NULL for an instruction that does not. They may read
// MAX_FORMULA_OPERANDS operands.
Node *core_formula(Builder *builder, uint32_t op, Node *const x[]);
Node *glsl_formula(Builder *builder, uint32_t function, Node *const x[]);

// min or max. As on a GPU, a NaN gives way to the other operand; two give an infinity.
Node *extreme(Builder *builder, Op with_limit, Node *a, Node *b);

// The sum of a[i * a_stride] * b[i].
Node *dot_product(Builder *builder, Node *const *a, int a_stride, Node *const *b, int count);

// The same bits for every NaN, since CPUs differ in those that they make.
Node *float_bits(Builder *builder, Node *x);
