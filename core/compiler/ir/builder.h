// Makes nodes. An operation is simplified, shared with an equal one that came before, and placed
// outside every loop that it does not depend on, or among the frame constants.
//
// A failure here or in the translator does not return: it fills in the error and goes to `escape`.
#pragma once

#include <setjmp.h>

#include "core/base/digest.h"
#include "core/compiler/ir/ir.h"

typedef struct {
    IrShader *shader;
    Error *error;
    jmp_buf escape;
    Region *region; // where nodes go; NULL while no lane can get here
    Node *last_constant;
    DigestMap known;                  // operations, by what they compute
    size_t work;                      // bytes allocated, and the like: it bounds time and memory
    int64_t folded_cost, placed_cost; // of the operations on frame constants, and of the others
} Builder;

#define BUILD_FAIL(builder, ...)                                                                   \
    (error_set((builder)->error, ERROR_INPUT, __VA_ARGS__), longjmp((builder)->escape, 1))
_Noreturn void build_fail_malformed(Builder *builder);

void build_spend(Builder *builder, size_t work);

// Zeroed memory that lasts as long as the shader.
void *build_allocate(Builder *builder, size_t count, size_t size) __attribute__((returns_nonnull));
Nodes new_nodes(Builder *builder, int count);

// The place where a pointer is remembered under a key. It starts as NULL.
void **build_memo(Builder *builder, Digest key);

// ---- Nodes and regions as they are

Node *new_node(Builder *builder, Op op, Type type, Nodes operands);
Region *new_region(Builder *builder, Node *owner);
void region_append(Region *region, Node *node);
void region_end(Region *region, Node *node);

// The node must already be in its region. `source->results` must have room.
Node *new_result(Builder *builder, Node *source, int number, Type type);
void add_use(Node **uses, Node *user);

// Whether `region` may use the node.
bool is_visible(Builder *builder, const Node *node, const Region *region);

// ---- Values

Node *constant(Builder *builder, Type type, uint32_t bits);
Node *constant_float(Builder *builder, float value);
Node *constant_int(Builder *builder, int32_t value);

// OP_UNIFORM, OP_TEXTURE_SIZE or OP_Y_SIGN.
Node *build_frame_input(Builder *builder, Op op, Type type, uint32_t number);

// An operation of operations.def. Operands of the wrong type mean a malformed module.
Node *build3(Builder *builder, Op op, Node *a, Node *b, Node *c);
#define build1(builder, op, a) build3(builder, op, a, NULL, NULL)
#define build2(builder, op, a, b) build3(builder, op, a, b, NULL)

// For any type.
Node *build_select(Builder *builder, Node *condition, Node *yes, Node *no);
Node *build_to_bits(Builder *builder, Node *value);
Node *build_from_bits(Builder *builder, Node *bits, Type type);

// The items are frame constants, and the index lies among them. Gives bits.
Table *table_of(Builder *builder, Nodes items);
Node *build_table_item(Builder *builder, Nodes items, Node *index);

// Gives the four results.
Nodes build_lookup(Builder *builder, uint32_t kind, Node *const operands[LOOKUP_OPERANDS]);

// In simplify.c: a cheaper node with the operation's value, or NULL. A constant that commutes is
// the second operand.
Node *simplify(Builder *builder, Op op, Node *a, Node *b, Node *c);

// In tabulate.c, for a LOOP that has its jump back. `round` counts from 0, comes first in its body,
// and stays below `rounds`.
void tabulate_loop(Builder *builder, const Node *loop, Node *round, int rounds);
