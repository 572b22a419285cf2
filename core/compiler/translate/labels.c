// Joins paths, in the cheapest of three ways. A lone path simply goes on. Paths that part at a few
// small branches are all computed, and selects choose among them. Otherwise they become the body of
// a BLOCK, whose results are the words in which they differ.
#include <assert.h>

#include "core/compiler/translate/translator.h"

enum {
    MAX_SPECULATED_COST = 10,        // of all the branches together
    MAX_UNIFORM_SPECULATED_COST = 4, // where the condition is the same for the whole frame
    MAX_SPECULATED_PATHS = 6,
    MAX_DESCENT = 64, // regions; beyond it a BLOCK keeps the nesting shallow
    MAX_REGION_DEPTH = 2 * SHADER_MAX_NESTING,
};

void label_open(Translator *t, Label *label, SpirvId block) {
    *label =
        (Label){block,           t->builder.region, t->slot_count, t->builder.shader->node_count,
                t->branch_count, .outer = t->labels};
    t->labels = label;
}

Label *label_for(const Translator *t, SpirvId block) {
    Label *label = t->labels;
    while (label->block != block && label->block != 0)
        label = label->outer;
    return label->block == block ? label : NULL;
}

void label_reach(Translator *t, Label *label) {
    Region *region = t->builder.region;
    Edge *edge = build_allocate(&t->builder, 1, sizeof *edge);
    // With no branch since the label was opened, nothing will disturb the slots before it closes.
    const bool straight = label == t->labels && label->branch_count == t->branch_count;
    const State state = straight ? NULL : save_state(t, label->slot_count);
    *edge = (Edge){region, state, label->edges};
    label->edges = edge;
    label->edge_count++;
    t->builder.region = NULL;
}

Node *begin_branch(Translator *t, Node *condition) {
    Builder *builder = &t->builder;
    int depth = 0;
    for (const Region *region = builder->region; region; region = parent_of(region))
        depth++;
    build_spend(builder, depth);
    if (depth > MAX_REGION_DEPTH)
        change_nesting(t, SHADER_MAX_NESTING);
    if (condition->type != TYPE_BOOL)
        build_fail_malformed(builder);
    t->branch_count++;
    Node *branch = new_node(builder, OP_IF, TYPE_NONE, new_nodes(builder, 1));
    branch->operands.items[0] = condition;
    region_end(builder->region, branch);
    branch->body = new_region(builder, branch);
    branch->otherwise = new_region(builder, branch);
    return branch;
}

// ---- Where the paths part

static int edges_in(const Translator *t, const Region *region) {
    return region->stamp == t->stamp ? region->tally : 0;
}

static void count_edges(Translator *t, const Label *label) {
    t->stamp++;
    for (const Edge *edge = label->edges; edge; edge = edge->next)
        for (Region *region = edge->region;; region = parent_of(region)) {
            build_spend(&t->builder, 1);
            region->tally = edges_in(t, region) + 1;
            region->stamp = t->stamp;
            if (region == label->region)
                break;
        }
}

// The innermost region that holds every edge and is reached through IFs alone.
static Region *common_region(const Translator *t, const Label *label) {
    Region *region = label->region;
    for (int depth = 0; region->end && region->end->op == OP_IF; depth++) {
        Region *arm = edges_in(t, region->end->body) ? region->end->body : region->end->otherwise;
        if (edges_in(t, arm) != label->edge_count)
            break;
        if (depth == MAX_DESCENT)
            return label->region;
        region = arm;
    }
    return region;
}

// How many of a slot's words may matter after a join.
static int words_to_join(const Translator *t, int slot) {
    const Variable *variable = t->slot_variables[slot];
    return variable->array || variable->transient ? 0 : variable->type->words;
}

// ---- Paths that discard

static bool discards(const Translator *t, const Edge *edge) {
    const Node *flag = edge->state[t->discarded.slot][0];
    return flag->op == OP_CONSTANT && flag->number;
}

static State with_constants_of(Translator *t, const Label *label, State own, State lender) {
    Node ***state = build_allocate(&t->builder, label->slot_count, sizeof *state);
    for (int slot = 0; slot < label->slot_count; slot++) {
        const bool stays = slot == t->discarded.slot || own[slot] == lender[slot];
        const int count = stays ? 0 : words_to_join(t, slot);
        state[slot] = count > 0 ? new_nodes(&t->builder, count).items : own[slot];
        for (int i = 0; i < count; i++)
            state[slot][i] = is_frame_constant(lender[slot][i]) ? lender[slot][i] : own[slot][i];
    }
    return state;
}

// Nothing reads what they leave in variables, so they take another path's constants, and those
// stay constants after the join.
static void forget_discarded(Translator *t, const Label *label) {
    const Edge *kept = label->edges;
    while (kept && discards(t, kept))
        kept = kept->next;
    for (Edge *edge = label->edges; kept && edge; edge = edge->next)
        if (discards(t, edge))
            edge->state = with_constants_of(t, label, edge->state, kept->state);
}

// ---- Selects

static bool can_speculate(const Translator *t, const Region *region, int *budget);

static bool can_speculate_arms(const Translator *t, const Node *branch, int *budget) {
    return branch->op == OP_IF && can_speculate(t, branch->body, budget) &&
           can_speculate(t, branch->otherwise, budget);
}

static bool can_speculate(const Translator *t, const Region *region, int *budget) {
    for (const Node *node = region->first; node; node = node->next) {
        // Most selects are of variables that are never read again.
        *budget -= node->op == OP_SELECT ? 0 : node_cost(node);
        if (node->op >= OPERATION_COUNT || *budget < 0)
            return false;
    }
    return edges_in(t, region) && (!region->end || can_speculate_arms(t, region->end, budget));
}

static bool should_speculate(const Translator *t, const Label *label, const Node *branch) {
    const bool is_uniform =
        branch && branch->op == OP_IF && is_frame_constant(branch->operands.items[0]);
    int budget = is_uniform ? MAX_UNIFORM_SPECULATED_COST : MAX_SPECULATED_COST;
    return branch && label->edge_count <= MAX_SPECULATED_PATHS &&
           can_speculate_arms(t, branch, &budget) &&
           edges_in(t, branch->body) + edges_in(t, branch->otherwise) == label->edge_count;
}

// Moves the region's nodes to the current one, and gives the state at its end.
static State speculate(Translator *t, const Label *label, const Region *region) {
    Builder *builder = &t->builder;
    for (Node *node = region->first, *next; node && region != builder->region; node = next) {
        next = node->next;
        region_append(builder->region, node);
    }
    if (!region->end) {
        const Edge *edge = label->edges;
        while (edge->region != region)
            edge = edge->next;
        return edge->state;
    }
    const State yes = speculate(t, label, region->end->body);
    const State no = speculate(t, label, region->end->otherwise);
    Node ***joined = build_allocate(builder, label->slot_count, sizeof *joined);
    for (int slot = 0; slot < label->slot_count; slot++) {
        const int count = yes[slot] == no[slot] ? 0 : words_to_join(t, slot);
        joined[slot] = count > 0 ? new_nodes(builder, count).items : yes[slot];
        for (int i = 0; i < count; i++)
            joined[slot][i] =
                build_select(builder, region->end->operands.items[0], yes[slot][i], no[slot][i]);
    }
    return joined;
}

// ---- Blocks

// Moves all from the first node that holds an edge into the body of a new BLOCK.
static Node *enclose(Translator *t, Region *region) {
    Builder *builder = &t->builder;
    Node *kept = NULL, *moved = region->first;
    for (; moved && !(moved->op == OP_BLOCK && edges_in(t, moved->body)); moved = moved->next) {
        build_spend(builder, 1);
        kept = moved;
    }
    Node *end = region->end, *block = new_node(builder, OP_BLOCK, TYPE_NONE, (Nodes){0});
    region->last = kept;
    region->end = NULL;
    region_append(region, block);
    block->body = new_region(builder, block);
    for (Node *next; moved; moved = next) {
        next = moved->next;
        region_append(block->body, moved);
    }
    if (end)
        region_end(block->body, end);
    return block;
}

static bool needs_result(Translator *t, const Label *label, int slot, int word) {
    const Node *first = label->edges->state[slot][word];
    for (const Edge *edge = label->edges->next; edge; edge = edge->next)
        if (edge->state[slot][word] != first)
            return true;
    return first->id > label->node_count && !is_visible(&t->builder, first, t->builder.region);
}

// A word of a variable.
typedef struct Cell {
    int slot, word;
    struct Cell *next;
} Cell;

static Cell *differing_cells(Translator *t, const Label *label, int *count) {
    Cell *cells = NULL;
    for (int slot = label->slot_count - 1; slot >= 0; slot--)
        for (int word = words_to_join(t, slot) - 1; word >= 0; word--) {
            build_spend(&t->builder, 1);
            if (!needs_result(t, label, slot, word))
                continue;
            Cell *cell = build_allocate(&t->builder, 1, sizeof *cell);
            *cell = (Cell){slot, word, cells};
            cells = cell;
            ++*count;
        }
    return cells;
}

static void add_jump(Builder *builder, const Edge *edge, Node *block, const Cell *cells) {
    Node *jump = new_node(builder, OP_JUMP, TYPE_NONE, new_nodes(builder, block->results.count));
    for (int i = 0; cells; cells = cells->next)
        jump->operands.items[i++] = edge->state[cells->slot][cells->word];
    jump->target = block;
    add_use(&block->uses, jump);
    region_end(edge->region, jump);
}

static void join_in_block(Translator *t, const Label *label) {
    Builder *builder = &t->builder;
    const bool ended = builder->region->end != NULL;
    Node *block = enclose(t, builder->region);
    // A path that stopped at the end of the region, for any label, now stops at that of the body.
    for (const Label *open = label; open && !ended; open = open->outer)
        for (Edge *edge = open->edges; edge; edge = edge->next)
            if (edge->region == block->region)
                edge->region = block->body;
    int count = 0;
    const Cell *cells = differing_cells(t, label, &count);
    block->results = new_nodes(builder, count);
    for (const Edge *edge = label->edges; edge; edge = edge->next)
        add_jump(builder, edge, block, cells);
    const State first = label->edges->state;
    restore_state(t, first, label->slot_count);
    for (int i = 0; cells; cells = cells->next, i++) {
        Node ***words = &t->slots[cells->slot];
        if (*words == first[cells->slot]) {
            const int size = words_to_join(t, cells->slot);
            *words = memcpy(new_nodes(builder, size).items, *words, size * sizeof(Node *));
        }
        (*words)[cells->word] = new_result(builder, block, i, (*words)[cells->word]->type);
    }
}

bool label_close(Translator *t, Label *label, bool in_place) {
    assert(label == t->labels && !t->builder.region);
    t->labels = label->outer;
    t->slot_count = label->slot_count;
    if (!label->edges)
        return false;
    if (!label->edges->state) {
        t->builder.region = label->edges->region;
        return true;
    }
    if (label->block == 0)
        forget_discarded(t, label);
    count_edges(t, label);
    Region *region = t->builder.region = in_place ? label->region : common_region(t, label);
    if (label->edge_count == 1 && label->edges->region == region) {
        restore_state(t, label->edges->state, label->slot_count);
    } else if (should_speculate(t, label, region->end)) {
        restore_state(t, speculate(t, label, region), label->slot_count);
        region->end = NULL;
    } else {
        join_in_block(t, label);
    }
    return true;
}
