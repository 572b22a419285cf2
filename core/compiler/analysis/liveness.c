// Marks backward from the outputs. A BLOCK, with all its loops, is dead if nothing within it is
// needed and no jump leaves it.
#include <stdlib.h>

#include "core/compiler/analysis/analysis.h"

// Each node enters once.
typedef struct {
    Node **items;
    int count;
} Worklist;

static void need(Worklist *list, Node *node) {
    if (node && node->live++ == 0)
        list->items[list->count++] = node;
}

// What decides where the region's lanes go.
static void need_control(Worklist *list, const Region *region) {
    for (Node *node = region->first; node; node = node->next)
        if ((node->op == OP_BLOCK && node->escaped) || (node->op == OP_CALL && !node->target->exit))
            need(list, node);
    need(list, region->end);
}

static void need_calls(Worklist *list, Node *function) {
    if (function->effects)
        return;
    function->effects = true;
    for (Node *call = function->uses; call; call = call->next_use) {
        need(list, call);
        need_calls(list, function_of(call->region));
    }
}

static void need_sources(Worklist *list, const Node *result) {
    Node *source = result->source;
    need(list, source);
    if (source->op == OP_LOOP)
        need(list, source->operands.items[result->number]);
    if (source->op == OP_CALL)
        need(list, source->target->exit->operands.items[result->number]);
    for (const Node *use = source->uses; use; use = use->next_use)
        if (use->op == OP_JUMP || use->live)
            need(list, use->operands.items[result->number]);
}

static void need_all(Worklist *list, Nodes nodes) {
    for (int i = 0; i < nodes.count; i++)
        need(list, nodes.items[i]);
}

static void need_memory(Worklist *list, const Node *node) {
    if (node->op == OP_TABLE_ITEM && !node->table->live) {
        node->table->live = true;
        need_all(list, node->table->items);
    } else if (node->op == OP_LOAD && !node->array->live) {
        node->array->live = true;
        for (Node *store = node->array->stores; store; store = store->next_use)
            need(list, store);
    } else if (node->op == OP_STORE && node->array->global) {
        need_calls(list, function_of(node->region));
    }
}

static void follow(Worklist *list, const Node *node) {
    if (node->region)
        need(list, node->region->owner);
    if (node->body)
        need_control(list, node->body);
    if (node->otherwise)
        need_control(list, node->otherwise);
    if (node->op == OP_RESULT) {
        need_sources(list, node);
    } else if (node->op == OP_CALL) {
        need(list, node->target);
        for (int i = 0; i < node->operands.count; i++)
            if (node->target->results.items[i]->live)
                need(list, node->operands.items[i]);
    } else if (node->op != OP_JUMP && node->op != OP_LOOP && node->op != OP_RETURN) {
        need_all(list, node->operands);
        need_memory(list, node);
    }
}

bool find_liveness(IrShader *shader, Error *error) {
    Worklist list = {memory_new(shader->node_count, sizeof(Node *), error), 0};
    if (!list.items)
        return false;
    Node *main = shader->functions;
    need(&list, main);
    if (main->exit)
        need_all(&list, main->exit->operands);
    while (list.count > 0)
        follow(&list, list.items[--list.count]);
    free(list.items);
    return true;
}
