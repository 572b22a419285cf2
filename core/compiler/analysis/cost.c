// Costs are exact sums, since the limit on a shader's steps rests on them. How often a region runs
// is a guess, which only chooses among forms of code that give the same results.
#include <math.h>

#include "core/compiler/analysis/analysis.h"
#include "core/compiler/runtime/lookup_kind.h"

enum {
    LOOP_COST = 32,
    COPY_COST = 2,
    GUESSED_ROUNDS = 8,
    MAX_GUESSED_ROUNDS = 32 /* long loops are mostly left early */
};

static const int64_t max_cost = INT64_C(1) << 40;

static int count_live(Nodes nodes) {
    int count = 0;
    for (int i = 0; i < nodes.count; i++)
        count += nodes.items[i] && nodes.items[i]->live;
    return count;
}

// The words that a node hands on.
static int count_copies(const Node *node) {
    const bool goes = node->op == OP_JUMP || node->op == OP_CALL;
    return count_live(node->results) + (goes ? count_live(node->target->results) : 0);
}

static int64_t region_cost(Region *region);

static int64_t whole_cost(const Node *node) {
    Region *body = node->op == OP_CALL ? node->target->body : node->body;
    return node_cost(node) + COPY_COST * count_copies(node) +
           (node->op == OP_LOOP ? LOOP_COST : 0) +
           (node->op == OP_CALL ? body->cost
            : body              ? region_cost(body)
                                : 0) +
           (node->otherwise ? region_cost(node->otherwise) : 0);
}

static int64_t region_cost(Region *region) {
    int64_t cost = whole_cost(region->end);
    for (const Node *node = region->first; node; node = node->next)
        cost += node->live ? whole_cost(node) : 0;
    return region->cost = cost < max_cost ? cost : max_cost;
}

static double guess_runs(const Node *owner, const Region *region) {
    const double runs = owner->region->runs;
    if (owner->op == OP_LOOP && runs < (double)max_cost)
        return runs *
               (owner->number == 0 ? GUESSED_ROUNDS : fmin(owner->number, MAX_GUESSED_ROUNDS));
    return owner->op == OP_IF && !region->repeats ? runs / 2 : runs;
}

static void note_runs(Node *node, void *context) {
    IrShader *shader = context;
    if (node->op == OP_FUNCTION) {
        shader->array_words += count_live(node->results);
        return;
    }
    if (node->op == OP_RETURN && node != shader->functions->exit)
        shader->array_words += count_live(node->operands);
    const double runs = node->region->runs;
    if (node->op == OP_CALL)
        node->target->body->runs += runs;
    else if (node->body)
        node->body->runs = guess_runs(node, node->body);
    if (node->otherwise)
        node->otherwise->runs = guess_runs(node, node->otherwise);
    shader->work += runs * node_cost(node);
    if (node->op == OP_LOOKUP ||
        (node->op < OPERATION_COUNT && operations[node->op].traits & GROUPED))
        shader->called_work += runs * node_cost(node);
    shader->operation_count += 1 + count_copies(node);
    shader->has_uneven_loops |= node->op == OP_LOOP && node->masked;
    shader->looks_up |= node->op == OP_LOOKUP;
    shader->derivatives |= node->op == OP_STEP_X || node->op == OP_STEP_Y ||
                           (node->op == OP_LOOKUP && node->number & LOOKUP_QUAD);
}

static void lay_out_memory(IrShader *shader) {
    for (Node *node = shader->constants; node; node = node->next)
        if (node->live && node->op != OP_CONSTANT)
            node->slot = shader->frame_words++;
    for (Table *table = shader->tables; table; table = table->next) {
        table->slot = shader->frame_words;
        shader->frame_words += table->live ? table->items.count : 0;
    }
    for (const Array *array = shader->arrays; array; array = array->next)
        shader->array_words += array->live ? array->words : 0;
}

void find_costs(IrShader *shader) {
    shader->functions->body->runs = 1;
    for (int depth = shader->call_depth; depth >= 0; depth--) // callees first
        for (const Node *function = shader->functions; function; function = function->next)
            if (function->live && function->depth == depth)
                region_cost(function->body);
    visit_shader(shader, true, note_runs, shader);
    lay_out_memory(shader);
}
