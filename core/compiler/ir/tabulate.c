// What a counted loop computes from its counters and from frame constants alone is the same in
// every lane, all frame long. Where that is costly, it becomes a table with an item for each round.
#include "core/compiler/ir/builder.h"

enum { MIN_TABULATED_COST = 4, MAX_TABULATED_ITEMS = 8192 };

// The loop's results and operations that depend on nothing else, in order. While they are listed,
// each one's `slot` is its place plus 1.
typedef struct {
    Builder *builder;
    Node **items;
    int count;
} Sequences;

static bool is_known(const Node *node) {
    return is_frame_constant(node) || node->slot > 0;
}

static void add(Sequences *list, Node *node) {
    list->items[list->count++] = node;
    node->slot = list->count;
}

static void add_if_known(Node *node, void *context) {
    Sequences *list = context;
    bool known = node->op < OPERATION_COUNT;
    for (int i = 0; known && i < node->operands.count; i++)
        known = is_known(node->operands.items[i]);
    build_spend(list->builder, 1);
    if (known && list->count < MAX_TABULATED_ITEMS)
        add(list, node);
}

static void clear(Sequences *list) {
    while (list->count > 0)
        list->items[--list->count]->slot = 0;
}

// Assumes the best of each result, until its next value shows otherwise.
static void find_sequences(Sequences *list, const Node *loop) {
    bool *excluded = build_allocate(list->builder, loop->results.count, sizeof *excluded);
    for (bool changed = true; changed;) {
        clear(list);
        for (int i = 0; i < loop->results.count && list->count < MAX_TABULATED_ITEMS; i++)
            if (!excluded[i] && is_frame_constant(loop->operands.items[i]))
                add(list, loop->results.items[i]);
        visit_region(loop->body, false, add_if_known, list);
        changed = false;
        for (int i = 0; i < loop->results.count; i++)
            if (loop->results.items[i]->slot > 0 && !is_known(loop->uses->operands.items[i]))
                changed = excluded[i] = true;
    }
}

static Node *value_in(const Nodes *columns, Node *node, int round) {
    return node && node->slot > 0 ? columns[node->slot - 1].items[round] : node;
}

static Node *compute(Builder *builder, const Nodes *columns, const Node *node, int round) {
    if (node->op == OP_RESULT) {
        const Node *from = round == 0 ? node->source : node->source->uses;
        return value_in(columns, from->operands.items[node->number], round - 1);
    }
    Node *operands[3] = {0};
    for (int i = 0; i < node->operands.count; i++)
        operands[i] = value_in(columns, node->operands.items[i], round);
    return build3(builder, node->op, operands[0], operands[1], operands[2]);
}

// With those of its operands, as far as it matters.
static int cost_of(const Node *node, const int *costs) {
    int cost = node->op == OP_RESULT ? 0 : node_cost(node);
    for (int i = 0; i < node->operands.count; i++)
        cost += node->operands.items[i]->slot > 0 ? costs[node->operands.items[i]->slot - 1] : 0;
    return cost < MIN_TABULATED_COST ? cost : MIN_TABULATED_COST;
}

static void replace_with_tables(const Sequences *list, const int *costs, Node *round, int rounds) {
    Builder *builder = list->builder;
    Nodes *columns = build_allocate(builder, list->count, sizeof *columns);
    for (int i = 0; i < list->count; i++)
        columns[i] = new_nodes(builder, rounds);
    for (int at = 0; at < rounds; at++)
        for (int i = 0; i < list->count; i++)
            columns[i].items[at] = compute(builder, columns, list->items[i], at);
    for (int i = 0; i < list->count; i++) {
        Node *node = list->items[i];
        if (costs[i] < MIN_TABULATED_COST)
            continue;
        node->op = OP_TABLE_ITEM;
        node->operands = (Nodes){node->operands.items, 1};
        node->operands.items[0] = round;
        node->table = table_of(builder, columns[i]);
    }
}

void tabulate_loop(Builder *builder, const Node *loop, Node *round, int rounds) {
    Node *items[MAX_TABULATED_ITEMS];
    Sequences list = {builder, items, 0};
    find_sequences(&list, loop);
    int *costs = build_allocate(builder, list.count, sizeof *costs);
    bool costly = false;
    for (int i = 0; i < list.count; i++) {
        costs[i] = cost_of(items[i], costs);
        costly |= costs[i] == MIN_TABULATED_COST;
    }
    if (costly && list.count * rounds <= MAX_TABULATED_ITEMS)
        replace_with_tables(&list, costs, round, rounds);
    clear(&list);
}
