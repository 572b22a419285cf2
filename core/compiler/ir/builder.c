#include "core/compiler/ir/builder.h"

#include <assert.h>
#include <math.h>

enum { MAX_WORK = 320 << 20 };

void build_fail_malformed(Builder *builder) {
    BUILD_FAIL(builder, "the SPIR-V module is malformed");
}

void build_spend(Builder *builder, size_t work) {
    builder->work += work;
    if (builder->work > MAX_WORK)
        BUILD_FAIL(builder, "the shader is too large: the limit is %d operations",
                   SHADER_MAX_OPERATIONS);
}

void *build_allocate(Builder *builder, size_t count, size_t size) {
    build_spend(builder, count * size + 16);
    void *memory = arena_new(&builder->shader->arena, count, size, builder->error);
    if (!memory)
        longjmp(builder->escape, 1);
    return memory;
}

Nodes new_nodes(Builder *builder, int count) {
    return (Nodes){build_allocate(builder, count, sizeof(Node *)), count};
}

void **build_memo(Builder *builder, Digest key) {
    build_spend(builder, 2 * sizeof key);
    void **place = digest_map_get(&builder->known, key);
    if (place)
        return place;
    place = build_allocate(builder, 1, sizeof *place);
    if (!digest_map_put(&builder->known, key, place, builder->error))
        longjmp(builder->escape, 1);
    return place;
}

// ---- Nodes and regions

Node *new_node(Builder *builder, Op op, Type type, Nodes operands) {
    Node *node = build_allocate(builder, 1, sizeof *node);
    *node = (Node){op, type, ++builder->shader->node_count, .operands = operands};
    return node;
}

Region *new_region(Builder *builder, Node *owner) {
    Region *region = build_allocate(builder, 1, sizeof *region);
    region->owner = owner;
    region->loop_depth = owner->region ? owner->region->loop_depth + (owner->op == OP_LOOP) : 0;
    return region;
}

static void place(Region *region, Node *node) {
    node->region = region;
    for (int i = 0; i < node->results.count; i++)
        if (node->results.items[i] && node->op != OP_LOOP)
            node->results.items[i]->region = region;
}

void region_append(Region *region, Node *node) {
    *(region->last ? &region->last->next : &region->first) = node;
    region->last = node;
    node->next = NULL;
    place(region, node);
}

void region_end(Region *region, Node *node) {
    region->end = node;
    place(region, node);
}

Node *new_result(Builder *builder, Node *source, int number, Type type) {
    assert(number < source->results.count);
    Node *result = new_node(builder, OP_RESULT, type, (Nodes){0});
    result->number = number;
    result->source = source;
    const bool within = source->op == OP_LOOP || source->op == OP_FUNCTION;
    result->region = within ? source->body : source->region;
    return source->results.items[number] = result;
}

void add_use(Node **uses, Node *user) {
    user->next_use = *uses;
    *uses = user;
}

bool is_visible(Builder *builder, const Node *node, const Region *region) {
    size_t steps = 0;
    for (; node->region && region && region != node->region; steps++)
        region = parent_of(region);
    build_spend(builder, steps);
    return !node->region || region;
}

// ---- Values

// The outermost region at which the operands are known, as far as loops go.
static Region *home_for(const Builder *builder, Nodes operands) {
    int depth = -1;
    for (int i = 0; i < operands.count; i++)
        if (operands.items[i]->region && depth < operands.items[i]->region->loop_depth)
            depth = operands.items[i]->region->loop_depth;
    Region *region = depth < 0 ? NULL : builder->region;
    while (region && region->loop_depth > depth)
        region = parent_of(region);
    return region;
}

static void add_frame_constant(Builder *builder, Node *node) {
    *(builder->last_constant ? &builder->last_constant->next : &builder->shader->constants) = node;
    builder->last_constant = node;
}

// Finds or makes the node. `extra` is whatever else tells it from others.
static Node *intern(Builder *builder, Op op, Type type, uint32_t number, Node *const *operands,
                    int count, uintptr_t extra) {
    uintptr_t identity[4 + LOOKUP_OPERANDS] = {op, type, number, extra};
    for (int i = 0; i < count; i++)
        identity[4 + i] = (uintptr_t)operands[i];
    Digest key = {0};
    digest_add(&key, identity, (4 + count) * sizeof *identity);
    Node **known = (Node **)build_memo(builder, key);
    if (*known && is_visible(builder, *known, builder->region))
        return *known;

    Node *node = *known = new_node(builder, op, type, new_nodes(builder, count));
    node->number = number;
    for (int i = 0; i < count; i++)
        node->operands.items[i] = operands[i];
    Region *home = op == OP_LOOKUP ? builder->region : home_for(builder, node->operands);
    if (home)
        region_append(home, node);
    else
        add_frame_constant(builder, node);
    return node;
}

Node *constant(Builder *builder, Type type, uint32_t bits) {
    const Word word = {.bits = type == TYPE_BOOL ? bits != 0 : bits};
    Node *node = intern(builder, OP_CONSTANT, type, word.bits, NULL, 0, 0);
    node->never_nan = !isnan(word.real);
    return node;
}

Node *constant_float(Builder *builder, float value) {
    return constant(builder, TYPE_FLOAT, (Word){value}.bits);
}

Node *constant_int(Builder *builder, int32_t value) {
    return constant(builder, TYPE_INT, value);
}

Node *build_frame_input(Builder *builder, Op op, Type type, uint32_t number) {
    return intern(builder, op, type, number, NULL, 0, 0);
}

static bool is_never_nan(Op op, const Node *a, const Node *b, const Node *c) {
    switch (op) {
    case OP_FROM_INT:
    case OP_FROM_UINT:
    case OP_AT_MOST_LIMIT:
    case OP_AT_LEAST_LIMIT:
        return true;
    case OP_NEGATE:
    case OP_ABS:
    case OP_FLOOR:
    case OP_SIN:
    case OP_COS:
    case OP_EXP2:
        return a->never_nan;
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MULTIPLY: // a constant 0 was simplified away
        return a->never_nan && b->op == OP_CONSTANT && isfinite(word_of(b).real);
    case OP_SELECT:
        return b->never_nan && c->never_nan;
    default:
        return false;
    }
}

// Constants go last, other frame constants before them, and equals in the order of their making.
static bool comes_after(const Node *a, const Node *b) {
    const int a_rank = is_frame_constant(a) + (a->op == OP_CONSTANT);
    const int b_rank = is_frame_constant(b) + (b->op == OP_CONSTANT);
    return a_rank != b_rank ? a_rank > b_rank : a->id > b->id;
}

Node *build3(Builder *builder, Op op, Node *a, Node *b, Node *c) {
    const Operation *operation = &operations[op];
    const bool swap = operation->traits & COMMUTES && a && b && comes_after(a, b);
    Node *const operands[3] = {swap ? b : a, swap ? a : b, c};
    Word values[3] = {0};
    int count = 0, constants = 0, frame_constants = 0;
    for (; count < 3 && operation->operands[count] != TYPE_NONE; count++) {
        if (!operands[count] || operands[count]->type != operation->operands[count])
            build_fail_malformed(builder);
        constants += operands[count]->op == OP_CONSTANT;
        frame_constants += is_frame_constant(operands[count]);
        values[count] = word_of(operands[count]);
    }
    *(frame_constants == count ? &builder->folded_cost : &builder->placed_cost) += operation->cost;
    if (constants == count)
        return constant(builder, operation->result, operation_evaluate(op, values).bits);
    Node *node = simplify(builder, op, operands[0], operands[1], c);
    if (node)
        return node;
    node = intern(builder, op, operation->result, 0, operands, count, 0);
    node->never_nan = is_never_nan(op, operands[0], operands[1], c);
    return node;
}

Node *build_select(Builder *builder, Node *condition, Node *yes, Node *no) {
    if (yes == no)
        return yes;
    if (yes->type != TYPE_BOOL)
        return build3(builder, yes->type == TYPE_FLOAT ? OP_SELECT : OP_INT_SELECT, condition, yes,
                      no);
    Node *otherwise = build1(builder, OP_NOT, condition);
    if (no == condition || no == otherwise)
        no = constant(builder, TYPE_BOOL, no == otherwise);
    if (yes == condition || yes == otherwise)
        yes = constant(builder, TYPE_BOOL, yes == condition);
    if (yes->op == OP_CONSTANT && yes->number)
        return build2(builder, OP_OR, condition, no);
    if (no->op == OP_CONSTANT && no->number)
        return build2(builder, OP_OR, otherwise, yes);
    Node *first = build2(builder, OP_AND, condition, yes);
    return build2(builder, OP_OR, first, build2(builder, OP_AND, otherwise, no));
}

Node *build_to_bits(Builder *builder, Node *value) {
    if (value->type != TYPE_BOOL)
        return value->type == TYPE_INT ? value : build1(builder, OP_TO_BITS, value);
    Node *one = constant_int(builder, 1);
    return build_select(builder, value, one, constant_int(builder, 0));
}

Node *build_from_bits(Builder *builder, Node *bits, Type type) {
    if (type != TYPE_BOOL)
        return type == TYPE_INT ? bits : build1(builder, OP_FROM_BITS, bits);
    return build1(builder, OP_NOT, build2(builder, OP_INT_EQUAL, bits, constant_int(builder, 0)));
}

Table *table_of(Builder *builder, Nodes items) {
    Digest key = {0};
    digest_add_text(&key, "table");
    digest_add(&key, items.items, items.count * sizeof(Node *));
    build_spend(builder, items.count);
    Table **table = (Table **)build_memo(builder, key);
    if (!*table) {
        *table = build_allocate(builder, 1, sizeof **table);
        **table = (Table){items, .next = builder->shader->tables};
        builder->shader->tables = *table;
    }
    return *table;
}

Node *build_table_item(Builder *builder, Nodes items, Node *index) {
    Table *table = table_of(builder, items);
    Node *node = intern(builder, OP_TABLE_ITEM, TYPE_INT, 0, &index, 1, (uintptr_t)table);
    node->table = table;
    return node;
}

Nodes build_lookup(Builder *builder, uint32_t kind, Node *const operands[LOOKUP_OPERANDS]) {
    Node *lookup = intern(builder, OP_LOOKUP, TYPE_NONE, kind, operands, LOOKUP_OPERANDS, 0);
    if (lookup->results.count == 0) {
        lookup->results = new_nodes(builder, 4);
        for (int i = 0; i < 4; i++)
            new_result(builder, lookup, i, TYPE_FLOAT);
    }
    return lookup->results;
}
