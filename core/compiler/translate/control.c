// Walks SPIR-V's blocks, which its merge instructions arrange into nested constructs.
#include <stdlib.h>

#include "core/compiler/translate/translator.h"

void change_nesting(Translator *t, int change) {
    t->nesting += change;
    if (t->nesting >= SHADER_MAX_NESTING)
        BUILD_FAIL(&t->builder, "branches, loops and calls are nested over %d deep",
                   SHADER_MAX_NESTING);
}

const Instruction *block_begin(Translator *t, SpirvId block) {
    const Instruction *label = defined_by(t->module, block, SpvOpLabel);
    if (!label || label < t->function->begin || label > t->function->end)
        build_fail_malformed(&t->builder);
    return label + 1;
}

static bool ends_block(SpvOp op) {
    return (op >= SpvOpBranch && op <= SpvOpUnreachable) || op == SpvOpTerminateInvocation;
}

const Instruction *block_end(Translator *t, SpirvId block) {
    const Instruction *at = block_begin(t, block);
    for (; !ends_block(at->op); at++) {
        build_spend(&t->builder, 8);
        if (at == t->function->end || at->op == SpvOpLabel)
            build_fail_malformed(&t->builder);
    }
    return at;
}

// A phi is a variable that is stored on the way to its block.
static void store_phis(Translator *t, SpirvId from, SpirvId to) {
    for (const Instruction *at = block_begin(t, to); at->op == SpvOpPhi || at->op == SpvOpLine;
         at++)
        for (int i = 0; at->op == SpvOpPhi && i < at->operand_count; i += 2)
            if (operand(at, i + 1) == from)
                store_words(t, pointer_of(t, at->result), value_of(t, operand(at, i)));
}

static void follow(Translator *t, SpirvId from, SpirvId to) {
    store_phis(t, from, to);
    translate_from(t, to);
}

// Follows `to` where the condition holds, and leaves the other lanes, if any, as the current path.
static void follow_if(Translator *t, Node *condition, SpirvId from, SpirvId to) {
    if (condition->op == OP_CONSTANT) {
        if (condition->number)
            follow(t, from, to);
        return;
    }
    const int slot_count = t->slot_count;
    const State state = save_state(t, slot_count);
    const Node *branch = begin_branch(t, condition);
    t->builder.region = branch->body;
    follow(t, from, to);
    t->builder.region = branch->otherwise;
    restore_state(t, state, slot_count);
}

void return_if(Translator *t, Node *condition) {
    if (condition->op == OP_CONSTANT && !condition->number)
        return;
    const Node *branch = condition->op == OP_CONSTANT ? NULL : begin_branch(t, condition);
    if (branch)
        t->builder.region = branch->body;
    label_reach(t, label_for(t, 0));
    t->builder.region = branch ? branch->otherwise : NULL;
}

// ---- Switches

static int by_place(const void *a, const void *b) {
    const Instruction *first = *(const Instruction *const *)a;
    const Instruction *second = *(const Instruction *const *)b;
    return (first > second) - (first < second);
}

// The labels of the cases, once each and in the order in which they fall through.
static int list_cases(Translator *t, const Instruction *choice, const Instruction **cases) {
    int count = 0, distinct = 0;
    for (int i = 1; i < choice->operand_count; i += 2)
        if (!label_for(t, operand(choice, i)))
            cases[count++] = block_begin(t, operand(choice, i)) - 1;
    qsort(cases, count, sizeof(const Instruction *), by_place);
    for (int i = 0; i < count; i++)
        if (i == 0 || cases[i] != cases[i - 1])
            cases[distinct++] = cases[i];
    return distinct;
}

static void dispatch(Translator *t, SpirvId block, const Instruction *choice) {
    Builder *builder = &t->builder;
    Node *selector = words_of(t, operand(choice, 0), 1)[0];
    Node *chosen = constant(builder, TYPE_BOOL, false);
    for (int i = 2; i + 1 < choice->operand_count && builder->region; i += 2) {
        Node *value = constant_int(builder, operand(choice, i));
        chosen = build2(builder, OP_OR, chosen, build2(builder, OP_INT_EQUAL, selector, value));
        if (operand(choice, i + 1) == operand(choice, i + 3))
            continue;
        follow_if(t, chosen, block, operand(choice, i + 1));
        chosen = constant(builder, TYPE_BOOL, false);
    }
    if (builder->region)
        follow(t, block, operand(choice, 1));
}

// Each case has a label, which the dispatch and the case before it may reach.
static void translate_switch(Translator *t, SpirvId block, const Instruction *choice) {
    if (choice->operand_count > 2 * SHADER_MAX_NESTING + 2)
        BUILD_FAIL(&t->builder, "a switch has over %d cases", SHADER_MAX_NESTING);
    const Instruction **cases =
        build_allocate(&t->builder, choice->operand_count, sizeof(const Instruction *));
    const int count = list_cases(t, choice, cases);
    Label *labels = build_allocate(&t->builder, count, sizeof *labels);
    for (int i = count - 1; i >= 0; i--)
        label_open(t, &labels[i], cases[i]->result);
    dispatch(t, block, choice);
    for (int i = 0; i < count; i++)
        if (label_close(t, &labels[i], false))
            translate_from(t, cases[i]->result);
}

// ---- Blocks

// Gives the block after the construct.
static SpirvId translate_selection(Translator *t, SpirvId block, const Instruction *end) {
    const SpirvId merge = end[-1].op == SpvOpSelectionMerge ? operand(end - 1, 0) : 0;
    Label label;
    if (merge)
        label_open(t, &label, merge);
    change_nesting(t, 1);
    if (end->op == SpvOpSwitch) {
        translate_switch(t, block, end);
    } else {
        follow_if(t, words_of(t, operand(end, 0), 1)[0], block, operand(end, 1));
        if (t->builder.region)
            follow(t, block, operand(end, 2));
    }
    change_nesting(t, -1);
    if (merge)
        label_close(t, &label, false);
    return merge;
}

// Gives the next block, unless the path has ended.
static SpirvId translate_block(Translator *t, SpirvId block) {
    const Instruction *end = block_end(t, block);
    for (const Instruction *at = block_begin(t, block); at < end && t->builder.region; at++)
        translate_instruction(t, at);
    if (!t->builder.region)
        return 0;
    if (end->op == SpvOpBranch) {
        store_phis(t, block, operand(end, 0));
        return operand(end, 0);
    }
    if (end->op == SpvOpBranchConditional || end->op == SpvOpSwitch)
        return translate_selection(t, block, end);
    if (end->op == SpvOpReturnValue)
        store_words(t, pointer_to(&t->function->result), value_of(t, operand(end, 0)));
    if (end->op == SpvOpKill || end->op == SpvOpTerminateInvocation)
        set_discarded(t, true);
    label_reach(t, label_for(t, 0));
    return 0;
}

void translate_from(Translator *t, SpirvId block) {
    for (int visited = 0; t->builder.region; visited++) {
        if (visited > t->function->block_count) // a cycle that is not a loop
            build_fail_malformed(&t->builder);
        const Instruction *merge = block_end(t, block) - 1;
        Label *label = label_for(t, block);
        build_spend(&t->builder, 64 + t->nesting);
        if (label) {
            label_reach(t, label);
        } else if (merge->op == SpvOpLoopMerge) {
            translate_loop(t, block);
            block = operand(merge, 0);
        } else {
            block = translate_block(t, block);
        }
    }
}

void translate_block_onward(Translator *t, SpirvId block) {
    translate_from(t, translate_block(t, block));
}
