// A short loop with a known count is unrolled, so that what depends on its counter folds. Any other
// becomes a LOOP, whose results are the words that it may write.
#include "core/compiler/translate/translator.h"

enum {
    MAX_COUNTED = 257,
    MAX_UNROLLED_COUNT = 32,
    MAX_UNROLLED_SIZE = 200,
    MAX_STRAIGHT_BLOCKS = 4
};

// glslang writes a loop's blocks together: the header, the test, the body, the continuation.
typedef struct {
    SpirvId header, continuation, merge;
    const Instruction *begin, *end;
} Loop;

// Goes through the loop once. False if no path comes round again.
static bool translate_iteration(Translator *t, const Loop *loop) {
    Label again, continuation;
    label_open(t, &again, loop->header);
    label_open(t, &continuation, loop->continuation);
    translate_block_onward(t, loop->header);
    if (label_close(t, &continuation, false))
        translate_from(t, loop->continuation);
    return label_close(t, &again, false);
}

// Gives each flagged word the next result of `source`.
static void replace_with_results(Translator *t, bool *const *flags, Node *source) {
    for (int slot = 0, next = 0; slot < t->slot_count; slot++) {
        if (!flags[slot])
            continue;
        Node **before = t->slots[slot];
        const Nodes words = new_nodes(&t->builder, t->slot_variables[slot]->type->words);
        for (int i = 0; i < words.count; i++)
            words.items[i] = flags[slot][i]
                                 ? new_result(&t->builder, source, next++, before[i]->type)
                                 : before[i];
        t->slots[slot] = words.items;
    }
}

// With one more at the end, for the loop's own count of its rounds.
static Nodes flagged_words(Translator *t, bool *const *flags, Node *round) {
    int count = 1;
    for (int slot = 0; slot < t->slot_count; slot++)
        count += flags[slot] ? t->slot_variables[slot]->type->words : 0;
    Nodes words = {new_nodes(&t->builder, count).items, 0};
    for (int slot = 0; slot < t->slot_count; slot++)
        for (int i = 0; flags[slot] && i < t->slot_variables[slot]->type->words; i++)
            if (flags[slot][i])
                words.items[words.count++] = t->slots[slot][i];
    words.items[words.count++] = round;
    return words;
}

// A LOOP whose body becomes the current region, with results for the flagged words.
static Node *begin_loop(Translator *t, bool *const *written) {
    Builder *builder = &t->builder;
    Node *node =
        new_node(builder, OP_LOOP, TYPE_NONE, flagged_words(t, written, constant_int(builder, 0)));
    region_end(builder->region, node);
    node->results = new_nodes(builder, node->operands.count);
    builder->region = node->body = new_region(builder, node);
    replace_with_results(t, written, node);
    t->branch_count++;
    return node;
}

// ---- Counting

// Translates blocks that follow each other, up to one that branches otherwise or goes to `last`.
// Gives that one's end, or NULL if they do more than compute, and store in the block `stores_in`.
static const Instruction *translate_straight(Translator *t, SpirvId block, SpirvId last,
                                             SpirvId stores_in) {
    for (int i = 0; i < MAX_STRAIGHT_BLOCKS; i++) {
        const Instruction *end = block_end(t, block);
        for (const Instruction *at = block_begin(t, block); at < end; at++) {
            const bool nested = at->op == SpvOpLoopMerge && i > 0;
            if (at->op == SpvOpFunctionCall || at->op == SpvOpPhi ||
                at->op == SpvOpSelectionMerge || nested ||
                (at->op == SpvOpStore &&
                 (block != stores_in || pointer_of(t, operand(at, 0)).variable->array)))
                return NULL;
            translate_instruction(t, at);
        }
        if (end->op != SpvOpBranch || operand(end, 0) == last)
            return end;
        block = operand(end, 0);
    }
    return NULL;
}

static bool overlap(const Translator *t, bool *const *a, bool *const *b) {
    for (int slot = 0; slot < t->slot_count; slot++)
        for (int i = 0; a[slot] && b[slot] && i < t->slot_variables[slot]->type->words; i++)
            if (a[slot][i] && b[slot][i])
                return true;
    return false;
}

// Runs only the test and the continuation, in a loop that is not part of the shader, and with
// nothing known of what the body writes. Gives -1 if the count is unknown, and at most MAX_COUNTED.
static int rehearse(Translator *t, const Loop *loop) {
    const Instruction *continuation = block_begin(t, loop->continuation);
    bool *const *written = written_in_range(t, loop->begin, continuation);
    if (overlap(t, written, written_in_range(t, continuation, loop->end)))
        return -1;
    Region *region = t->builder.region;
    begin_loop(t, written);
    region->end = NULL;
    for (int count = 0; count < MAX_COUNTED; count++) {
        const Instruction *test = translate_straight(t, loop->header, loop->continuation, 0);
        if (!test || test->op != SpvOpBranchConditional || operand(test, 2) != loop->merge)
            return -1;
        const Node *condition = words_of(t, operand(test, 0), 1)[0];
        if (condition->op != OP_CONSTANT || !condition->number)
            return condition->op == OP_CONSTANT ? count : -1;
        const Instruction *end =
            translate_straight(t, loop->continuation, loop->header, loop->continuation);
        if (!end || end->op != SpvOpBranch)
            return -1;
    }
    return MAX_COUNTED;
}

static int count_rounds(Translator *t, const Loop *loop) {
    Region *region = t->builder.region;
    const State state = save_state(t, t->slot_count);
    const int count = rehearse(t, loop);
    restore_state(t, state, t->slot_count);
    t->builder.region = region;
    return count;
}

static bool is_worth_unrolling(Translator *t, const Loop *loop, int count) {
    if (count < 2 || count > MAX_UNROLLED_COUNT)
        return count == 0 || count == 1;
    return (1 + size_of_range(t, loop->begin, loop->end)) * t->unrolling * count <=
           MAX_UNROLLED_SIZE;
}

// ---- The two forms

// The last round only fails the test.
static void unroll(Translator *t, const Loop *loop, int count) {
    const int outer = t->unrolling;
    t->unrolling *= count > 0 ? count : 1;
    for (int round = 0; round <= count && t->builder.region; round++)
        translate_iteration(t, loop);
    t->unrolling = outer;
}

static void repeat(Translator *t, const Loop *loop, int count) {
    Builder *builder = &t->builder;
    bool *const *written = written_in_range(t, loop->begin, loop->end);
    Node *node = begin_loop(t, written);
    node->number = count > 0 ? count : 0;
    Node *round = new_result(builder, node, node->results.count - 1, TYPE_INT);
    Node *index = build2(builder, OP_INT_MIN, round, constant_int(builder, node->number));
    if (!translate_iteration(t, loop))
        return;
    Node *next = build2(builder, OP_INT_ADD, round, constant_int(builder, 1));
    Node *jump = new_node(builder, OP_JUMP, TYPE_NONE, flagged_words(t, written, next));
    jump->target = node;
    add_use(&node->uses, jump);
    region_end(builder->region, jump);
    if (count > 1 && count < MAX_COUNTED)
        tabulate_loop(builder, node, index, count + 1);
    builder->region = NULL;
}

void translate_loop(Translator *t, SpirvId header) {
    const Instruction *merge = block_end(t, header) - 1;
    const Loop loop = {header, operand(merge, 1), operand(merge, 0), block_begin(t, header),
                       block_begin(t, operand(merge, 0))};
    if (loop.continuation == header || loop.merge == header)
        build_fail_malformed(&t->builder);
    const int count = count_rounds(t, &loop);
    Label exit;
    label_open(t, &exit, loop.merge);
    change_nesting(t, 1);
    if (is_worth_unrolling(t, &loop, count))
        unroll(t, &loop, count);
    if (t->builder.region)
        repeat(t, &loop, count);
    change_nesting(t, -1);
    label_close(t, &exit, false);
}
