// Control flow. A jump to a BLOCK that is not masked is a goto. A jump to a masked one only sets
// the results in its own lanes, and the code after it goes on with the other lanes.
//
// Code that no lane takes is skipped. That never changes a result, not even in a lane that is not
// running and is seen only through a derivative: what may be skipped sets results only under a
// mask.
#include "core/compiler/codegen/writer.h"

enum {
    MAX_UNGUARDED_COST = 2, // cheaper than finding out that no lane is there
    HELPER_ROUNDS = 1024,   // after which lanes that are not live leave a loop
};

static LaneMask mask_of(const Node *label) {
    return (LaneMask){text_of("m%d_@", label->id), true};
}

// ---- Jumps

static void set_result(Writer *writer, const Node *result, const Node *value,
                       const LaneMask *mask) {
    const Text to = name_of(result), from = value_like(writer, value, result);
    if (!mask)
        write_line(writer, "%s = %s;", to.text, from.text);
    else if (result->type == TYPE_BOOL)
        write_line(writer, "%s = (%s & ~%s) | (%s & %s);", to.text, to.text, mask->name.text,
                   from.text, mask->name.text);
    else
        write_line(writer, "%s = op_%sselect(%s, %s, %s);", to.text,
                   result->type == TYPE_INT ? "int_" : "", mask->name.text, from.text, to.text);
}

static void write_exit(Writer *writer, const Node *jump, LaneMask mask) {
    Node *block = jump->target;
    // The first jump may set all lanes, if it always runs, and runs once.
    const bool all_lanes = !block->masked || block->guards == writer->guards;
    block->guards = -1;
    for (int i = 0; i < block->results.count; i++)
        if (block->results.items[i]->live)
            set_result(writer, block->results.items[i], jump->operands.items[i],
                       all_lanes ? NULL : &mask);
    if (block->masked && block->escaped)
        write_line(writer, "%s |= %s;", mask_of(block).name.text, mask.name.text);
    if (block->masked)
        write_line(writer, "goto l%d;", writer->resume);
    else
        write_line(writer, "goto b%d;", block->id);
}

// Lanes beyond a triangle's edge may be given values with which a loop never ends.
static void dismiss_helpers(Writer *writer, const Node *loop) {
    const int on = ++writer->names, out = ++writer->names;
    write_line(writer, "if (__builtin_expect(++rounds%d != %d, 1)) goto l%d;", loop->id,
               HELPER_ROUNDS, on);
    write_line(writer, "%s &= s->group->live[@];", mask_of(loop).name.text);
    skip_if_empty(writer, mask_of(loop).name, out);
    write_line(writer, "l%d: goto b%d;", on, loop->id);
    write_line(writer, "l%d:;", out);
}

// This is the last code of the loop's body, and some lane is running.
static void write_repeat(Writer *writer, const Node *jump, LaneMask mask) {
    const Node *loop = jump->target;
    for (int i = 0; i < loop->results.count; i++) {
        const Node *result = loop->results.items[i];
        if (result->live)
            write_line(writer, "%s next_%s = %s;", c_type(result), name_of(result).text,
                       value_like(writer, jump->operands.items[i], result).text);
    }
    for (int i = 0; i < loop->results.count; i++) {
        const Text name = name_of(loop->results.items[i]);
        if (loop->results.items[i]->live)
            write_line(writer, "%s = next_%s;", name.text, name.text);
    }
    write_line(writer, "if (__builtin_expect((s->steps -= %lld) < 0, 0)) return false;",
               (long long)loop->body->cost);
    if (loop->masked)
        write_line(writer, "%s = %s;", mask_of(loop).name.text, mask.name.text);
    if (loop->masked && writer->shader->derivatives)
        dismiss_helpers(writer, loop);
    else
        write_line(writer, "goto b%d;", loop->id);
}

// ---- Constructs

// A region after which other lanes may be waiting for their turn, at the label.
static void write_masked_region(Writer *writer, const Region *region, LaneMask mask, int label) {
    const int outer = writer->resume;
    writer->resume = label;
    write_region(writer, region, mask);
    writer->resume = outer;
    write_line(writer, "l%d:;", label);
}

static void write_loop(Writer *writer, const Node *loop, LaneMask mask) {
    for (int i = 0; i < loop->results.count; i++) {
        const Node *result = loop->results.items[i];
        if (result->live)
            write_line(writer, "%s %s = %s;", c_type(result), name_of(result).text,
                       value_like(writer, loop->operands.items[i], result).text);
    }
    if (loop->masked) {
        write_line(writer, "Mask %s = %s;", mask_of(loop).name.text, mask.name.text);
        write_line(writer, "int rounds%d = 0;", loop->id);
    }
    write_line(writer, "b%d:;", loop->id);
    writer->guards++;
    write_region(writer, loop->body, loop->masked ? mask_of(loop) : mask);
    writer->guards--;
}

static void write_block(Writer *writer, Node *block, LaneMask mask) {
    for (int i = 0; i < block->results.count; i++) {
        const Node *result = block->results.items[i];
        if (result->live)
            write_line(writer, "%s %s = {0};", c_type(result), name_of(result).text);
    }
    if (block->masked && block->escaped)
        write_line(writer, "Mask %s = {0};", mask_of(block).name.text);
    block->guards = writer->guards;
    if (block->masked) {
        write_masked_region(writer, block->body, mask, ++writer->names);
    } else {
        write_region(writer, block->body, mask);
        write_line(writer, "b%d:;", block->id);
    }
}

static void write_uniform_branch(Writer *writer, const Node *branch, LaneMask mask) {
    const int otherwise = ++writer->names, end = ++writer->names;
    writer->guards++;
    write_line(writer, "if (!%s) goto l%d;", name_of(branch->operands.items[0]).text, otherwise);
    write_region(writer, branch->body, mask);
    write_line(writer, "goto l%d; l%d:;", end, otherwise);
    write_region(writer, branch->otherwise, mask);
    write_line(writer, "l%d:;", end);
    writer->guards--;
}

static void write_arm(Writer *writer, const Node *branch, const Region *arm, LaneMask outer) {
    const int end = ++writer->names;
    const LaneMask mask = {text_of("t%d_@", end), true};
    const bool guarded = arm->repeats || arm->cost > MAX_UNGUARDED_COST;
    write_line(writer, "Mask %s = %s & %s%s;", mask.name.text, outer.name.text,
               arm == branch->body ? "" : "~", name_of(branch->operands.items[0]).text);
    if (guarded)
        skip_if_empty(writer, mask.name, end);
    writer->guards += guarded;
    write_masked_region(writer, arm, mask, end);
    writer->guards -= guarded;
}

static void write_varying_branch(Writer *writer, const Node *branch, LaneMask mask) {
    const Region *yes = branch->body, *no = branch->otherwise;
    const bool yes_first = no->repeats || (!yes->repeats && yes->cost <= no->cost);
    write_arm(writer, branch, yes_first ? yes : no, mask);
    write_arm(writer, branch, yes_first ? no : yes, mask);
}

static void write_end(Writer *writer, const Node *end, LaneMask mask) {
    if (end->op == OP_RETURN)
        write_return(writer, end);
    else if (end->op == OP_LOOP)
        write_loop(writer, end, mask);
    else if (end->op == OP_IF)
        (end->varying ? write_varying_branch : write_uniform_branch)(writer, end, mask);
    else
        (end->target->op == OP_LOOP ? write_repeat : write_exit)(writer, end, mask);
}

void write_region(Writer *writer, const Region *region, LaneMask mask) {
    const int guards = writer->guards, end = ++writer->names;
    for (Node *node = region->first; node; node = node->next) {
        if (!node->live)
            continue;
        if (node->op != OP_BLOCK) {
            write_value(writer, node, mask);
            continue;
        }
        write_block(writer, node, mask);
        writer->guards += node->escaped;
        if (node->masked && node->escaped) {
            mask = mask_of(node);
            skip_if_empty(writer, mask.name, end);
        }
    }
    write_end(writer, region->end, mask);
    if (writer->guards != guards)
        write_line(writer, "l%d:;", end);
    writer->guards = guards;
}
