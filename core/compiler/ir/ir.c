#include "core/compiler/ir/ir.h"

#include <assert.h>

#include "core/compiler/runtime/operations.h"

const Operation operations[OPERATION_COUNT] = {
#define OPERATION(constant, name, result, a, b, c, cost, traits)                                   \
    {#name, TYPE_##result, {TYPE_##a, TYPE_##b, TYPE_##c}, cost, traits},
#include "core/compiler/runtime/operations.def"
#undef OPERATION
};

static void visit_node(Node *node, bool only_live, Visitor *visit, void *context) {
    if (only_live && !node->live)
        return;
    visit(node, context);
    if (node->body)
        visit_region(node->body, only_live, visit, context);
    if (node->otherwise)
        visit_region(node->otherwise, only_live, visit, context);
}

void visit_region(const Region *region, bool only_live, Visitor *visit, void *context) {
    for (Node *node = region->first; node; node = node->next)
        visit_node(node, only_live, visit, context);
    if (region->end) // it is missing only while the region is being built
        visit_node(region->end, only_live, visit, context);
}

void visit_shader(const IrShader *shader, bool only_live, Visitor *visit, void *context) {
    for (Node *function = shader->functions; function; function = function->next)
        visit_node(function, only_live, visit, context);
}

Node *function_of(const Region *region) {
    while (parent_of(region))
        region = parent_of(region);
    return region->owner;
}

int node_cost(const Node *node) {
    enum { LOOKUP_COST = 100, GATHER_COST = 16, CONTROL_COST = 2 };
    switch (node->op) {
    case OP_LOOKUP:
        return LOOKUP_COST;
    case OP_CLEAR:
        return node->array->words;
    case OP_TABLE_ITEM:
    case OP_LOAD:
    case OP_STORE:
        return node->operands.items[0]->varying ? GATHER_COST : 1;
    default:
        return node->op < OPERATION_COUNT ? operations[node->op].cost : CONTROL_COST;
    }
}

#define VECTOR_FLOAT(word) ((Floats)spread_int((word).bits))
#define VECTOR_INT(word) spread_int((word).bits)
#define VECTOR_BOOL(word) spread_bool((word).bits)
#define WORD_FLOAT(vector) ((Uints)(vector))[0]
#define WORD_INT(vector) first_int(vector)
#define WORD_BOOL(vector) first_bool(vector)

// A comma and the operand, unless its type is NONE.
#define MORE_NONE(word)
#define MORE_FLOAT(word) , VECTOR_FLOAT(word)
#define MORE_INT(word) , VECTOR_INT(word)
#define MORE_BOOL(word) , VECTOR_BOOL(word)
#define APPLY(function, ...) function(__VA_ARGS__)

// With the narrowest vectors, which give the same bits as any others.
Word operation_evaluate(Op op, const Word operands[3]) {
    const Word x = operands[0], y = operands[1], z = operands[2];
    switch (op) { // NOLINTBEGIN(bugprone-branch-clone)
#define OPERATION(constant, name, result, a, b, c, ...)                                            \
    case OP_##constant:                                                                            \
        return (Word){.bits =                                                                      \
                          WORD_##result(APPLY(op_##name, VECTOR_##a(x) MORE_##b(y) MORE_##c(z)))};
#include "core/compiler/runtime/operations.def"
#undef OPERATION
    default: // NOLINTEND(bugprone-branch-clone)
        assert(!"an operation of operations.def");
        return (Word){0};
    }
}

bool is_only_passed_on(const IrShader *shader, const Node *node) {
    const Node *exit = shader->functions->exit;
    int copies = 0;
    for (int i = 0; node->op == OP_INPUT && exit && i < exit->operands.count; i++)
        copies += exit->operands.items[i] == node;
    return copies > 0 && copies == node->live;
}
