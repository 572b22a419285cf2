// A value is uniform if all the lanes that compute it get the same. It is then one scalar, and an
// IF on it is a real branch. All starts as uniform, and passes repeat until nothing changes.
#include "core/compiler/analysis/analysis.h"

static void raise_if(bool *flag, bool condition, bool *changed) {
    *changed |= condition && !*flag;
    *flag |= condition;
}

static bool any_varies(Nodes nodes) {
    for (int i = 0; i < nodes.count; i++)
        if (nodes.items[i] && nodes.items[i]->varying)
            return true;
    return false;
}

// Each result varies if its operand does, or if `all` do.
static void pass_on(Nodes operands, Nodes results, bool all, bool *changed) {
    for (int i = 0; i < results.count; i++)
        if (results.items[i] && results.items[i]->live)
            raise_if(&results.items[i]->varying, all || operands.items[i]->varying, changed);
}

// Lanes that part here come together only at a BLOCK that no jump escapes.
static void mask_around(const Region *region, bool *changed) {
    for (; region; region = parent_of(region)) {
        Node *owner = region->owner;
        if (owner->op != OP_BLOCK && owner->op != OP_LOOP)
            continue;
        raise_if(&owner->masked, true, changed);
        if (!owner->escaped)
            return;
    }
}

// `partial` says that some of the shader's lanes may not be here.
static void sweep_region(const Region *region, bool partial, bool *changed);

static void sweep_node(Node *node, bool partial, bool *changed) {
    switch (node->op) {
    case OP_BLOCK:
        sweep_region(node->body, partial, changed);
        break;
    case OP_LOOP: // lanes that come round again do so together
        pass_on(node->operands, node->results, false, changed);
        sweep_region(node->body, partial || node->masked, changed);
        break;
    case OP_JUMP:
        pass_on(node->operands, node->target->results,
                node->target->op == OP_BLOCK && node->target->masked, changed);
        break;
    case OP_IF:
        if (!node->varying && any_varies(node->operands)) {
            raise_if(&node->varying, true, changed);
            mask_around(node->region, changed);
        }
        sweep_region(node->body, partial || node->varying, changed);
        sweep_region(node->otherwise, partial || node->varying, changed);
        break;
    case OP_CALL:
        raise_if(&node->target->varying, partial, changed);
        pass_on(node->operands, node->target->results, false, changed);
        if (node->target->exit)
            pass_on(node->target->exit->operands, node->results, false, changed);
        break;
    case OP_LOOKUP:
        pass_on(node->operands, node->results, true, changed);
        break;
    case OP_STORE:
        raise_if(&node->array->varying, partial || any_varies(node->operands), changed);
        break;
    default:
        raise_if(&node->varying,
                 node->op == OP_INPUT || (node->op == OP_LOAD && node->array->varying) ||
                     any_varies(node->operands),
                 changed);
    }
}

static void sweep_region(const Region *region, bool partial, bool *changed) {
    for (Node *node = region->first; node; node = node->next) {
        if (node->live)
            sweep_node(node, partial, changed);
        partial |= node->masked && node->escaped;
    }
    sweep_node(region->end, partial, changed);
}

void find_uniformity(IrShader *shader) {
    for (bool changed = true; changed;) {
        changed = false;
        for (const Node *function = shader->functions; function; function = function->next)
            if (function->live)
                sweep_region(function->body, function->varying, &changed);
    }
}
