// Loads and stores. Most variables are only a list of nodes, from which an index that is not
// constant selects. The others are arrays in memory.
#include "core/compiler/translate/translator.h"

// ---- Pointers

Pointer pointer_to(Variable *variable) {
    return (Pointer){variable, .type = variable->type};
}

Pointer pointer_of(Translator *t, SpirvId id) {
    const Meaning *known = meaning(t, id);
    const Pointer pointer = known->variable ? pointer_to(known->variable) : known->pointer;
    const Variable *variable = pointer.variable;
    if (!variable || variable->slot >= t->slot_count ||
        t->slot_variables[variable->slot] != variable ||
        (pointer.index && !is_visible(&t->builder, pointer.index, t->builder.region)))
        build_fail_malformed(&t->builder);
    return pointer;
}

static int greatest_common_divisor(int a, int b) {
    return b == 0 ? a : greatest_common_divisor(b, a % b);
}

// The index is clamped, as a signed number.
Pointer pointer_enter(Translator *t, Pointer pointer, Node *index) {
    Builder *builder = &t->builder;
    const SpirvType *whole = pointer.type;
    const bool known = index->op == OP_CONSTANT;
    if (!type_enter(&pointer.type, known ? word_of(index).integer : 0, &pointer.offset) ||
        (!known && whole->members))
        build_fail_malformed(builder);
    const int step = pointer.type->words;
    if (known || step == 0)
        return pointer;
    index = build2(builder, OP_INT_MAX, index, constant_int(builder, 0));
    index = build2(builder, OP_INT_MIN, index, constant_int(builder, whole->length - 1));
    index = build2(builder, OP_INT_MULTIPLY, index, constant_int(builder, step));
    pointer.index = pointer.index ? build2(builder, OP_INT_ADD, pointer.index, index) : index;
    pointer.step = greatest_common_divisor(step, pointer.step);
    pointer.reach += (whole->length - 1) * step;
    return pointer;
}

// ---- Lists of nodes

static Node *index_is(Builder *builder, Pointer pointer, int value) {
    return build2(builder, OP_INT_EQUAL, pointer.index, constant_int(builder, value));
}

static bool is_table(Builder *builder, Nodes all, int first, Pointer pointer) {
    build_spend(builder, pointer.reach);
    for (int at = 0; at <= pointer.reach; at++)
        if (!is_frame_constant(all.items[first + at]))
            return false;
    return pointer.reach > pointer.step;
}

static Node *pick_word(Builder *builder, Nodes all, int first, Pointer pointer) {
    Node *word = all.items[first];
    if (is_table(builder, all, first, pointer)) {
        const Nodes items = {all.items + first, pointer.reach + 1};
        return build_from_bits(builder, build_table_item(builder, items, pointer.index),
                               word->type);
    }
    // A word of another type lies between two that the index can reach.
    for (int at = pointer.step; at <= pointer.reach; at += pointer.step)
        if (all.items[first + at]->type == word->type)
            word =
                build_select(builder, index_is(builder, pointer, at), all.items[first + at], word);
    return word;
}

Nodes pick_words(Builder *builder, Nodes all, Pointer pointer) {
    if (!pointer.index)
        return (Nodes){all.items + pointer.offset, pointer.type->words};
    const Nodes words = new_nodes(builder, pointer.type->words);
    for (int i = 0; i < words.count; i++)
        words.items[i] = pick_word(builder, all, pointer.offset + i, pointer);
    return words;
}

Nodes replace_words(Builder *builder, Nodes all, Pointer pointer, Nodes words) {
    if (words.count == all.count)
        return words;
    const Nodes changed = new_nodes(builder, all.count);
    memcpy(changed.items, all.items, all.count * sizeof(Node *));
    for (int at = 0; at <= pointer.reach; at += pointer.index ? pointer.step : 1) {
        Node *chosen =
            pointer.index ? index_is(builder, pointer, at) : constant(builder, TYPE_BOOL, true);
        for (int i = 0; i < words.count; i++) {
            Node **word = &changed.items[pointer.offset + at + i];
            if ((*word)->type == words.items[i]->type)
                *word = build_select(builder, chosen, words.items[i], *word);
        }
    }
    return changed;
}

// ---- Arrays in memory

// `bits` is what a store stores.
static Node *access_array(Builder *builder, Op op, Pointer pointer, int word, Node *bits) {
    const Nodes operands = new_nodes(builder, op == OP_CLEAR ? 0 : op == OP_LOAD ? 1 : 2);
    if (op != OP_CLEAR)
        operands.items[0] = pointer.index ? pointer.index : constant_int(builder, 0);
    if (op == OP_STORE)
        operands.items[1] = bits;
    Node *node = new_node(builder, op, op == OP_LOAD ? TYPE_INT : TYPE_NONE, operands);
    node->array = pointer.variable->array;
    node->number = pointer.offset + word;
    if (op != OP_LOAD)
        add_use(&node->array->stores, node);
    region_append(builder->region, node);
    return node;
}

// ---- Variables

static Nodes held_by(const Translator *t, const Variable *variable) {
    return (Nodes){t->slots[variable->slot], variable->type->words};
}

void push_variable(Translator *t, Variable *variable) {
    variable->slot = t->slot_count++;
    t->slot_variables[variable->slot] = variable;
    t->slots[variable->slot] = variable->array ? NULL : zeros_of(t, variable->type).items;
    if (variable->array)
        access_array(&t->builder, OP_CLEAR, pointer_to(variable), 0, NULL);
}

Nodes load_words(Translator *t, Pointer pointer) {
    Builder *builder = &t->builder;
    if (!pointer.variable->array)
        return pick_words(builder, held_by(t, pointer.variable), pointer);
    const Nodes words = new_nodes(builder, pointer.type->words);
    for (int i = 0; i < words.count; i++)
        words.items[i] = build_from_bits(builder, access_array(builder, OP_LOAD, pointer, i, NULL),
                                         type_of_word(pointer.type, i));
    return words;
}

void store_words(Translator *t, Pointer pointer, Nodes words) {
    Builder *builder = &t->builder;
    const Variable *variable = pointer.variable;
    check_type(t, pointer.type, words);
    if (!variable->array) {
        t->slots[variable->slot] =
            replace_words(builder, held_by(t, variable), pointer, words).items;
        return;
    }
    for (int i = 0; i < words.count; i++)
        access_array(builder, OP_STORE, pointer, i, build_to_bits(builder, words.items[i]));
}

State save_state(Translator *t, int slot_count) {
    Node ***copy = build_allocate(&t->builder, slot_count, sizeof *copy);
    memcpy(copy, t->slots, slot_count * sizeof *copy);
    return copy;
}

void restore_state(Translator *t, State state, int slot_count) {
    memcpy(t->slots, state, slot_count * sizeof *state);
    t->slot_count = slot_count;
}

void set_discarded(Translator *t, bool discarded) {
    t->slots[t->discarded.slot] =
        constants_of(t, t->discarded.type, &(Word){.bits = discarded}).items;
}
