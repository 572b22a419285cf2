// A small or rarely called function is translated in place. Any other becomes a function of the
// shader, once for each set of frame constants that it is given, which then fold within it.
//
// Either way a pointer parameter is a variable of the callee's, copied in and out, as in GLSL.
#include "core/compiler/translate/translator.h"

// There are more instances only while they are small, and much of them folds away. After that, only
// the frame constants that all calls agree on are built in.
enum { FREE_INSTANCES = 3, MAX_INSTANCES_COST = 2000 };

void translate_body(Translator *t, Function *function, bool in_place) {
    Function *caller = t->function;
    t->function = function;
    Label end;
    label_open(t, &end, 0);
    const Instruction *first = function->begin + function->parameter_count + 1;
    for (const Instruction *at = first; at < function->end; at++)
        if ((at->op == SpvOpVariable || at->op == SpvOpPhi) && meaning(t, at->result)->variable)
            push_variable(t, meaning(t, at->result)->variable);
    build_spend(&t->builder, function->end - first);
    while (first->op == SpvOpLine || first->op == SpvOpNoLine)
        first++;
    change_nesting(t, 1);
    translate_from(t, first->result);
    change_nesting(t, -1);
    label_close(t, &end, in_place);
    t->function = caller;
}

Node *begin_function(Translator *t, int parameter_count) {
    Builder *builder = &t->builder;
    Node *function = new_node(builder, OP_FUNCTION, TYPE_NONE, (Nodes){0});
    function->results = new_nodes(builder, parameter_count);
    builder->region = function->body = new_region(builder, function);
    return function;
}

void end_function(Translator *t, Node *function, Nodes results) {
    Builder *builder = &t->builder;
    if (builder->region) {
        function->exit = new_node(builder, OP_RETURN, TYPE_NONE, results);
        region_end(builder->region, function->exit);
    }
    function->next = builder->shader->functions;
    builder->shader->functions = function;
}

// ---- Words in and out
//
// Into a function go its arguments, and the globals that it uses. Out come its result, the
// arguments that it writes, and the globals that it writes. A call in place leaves out the globals.

typedef struct {
    Node **items;
    int count, capacity;
} WordList;

static void append_words(Translator *t, WordList *list, Nodes words) {
    if (!list->items || list->count + words.count > list->capacity) {
        list->capacity = 2 * (list->count + words.count) + 8;
        Node **items = new_nodes(&t->builder, list->capacity).items;
        if (list->items)
            memcpy(items, list->items, list->count * sizeof(Node *));
        list->items = items;
    }
    memcpy(list->items + list->count, words.items, words.count * sizeof(Node *));
    list->count += words.count;
}

static Nodes take_words(Nodes *words, int count) {
    const Nodes taken = {words->items, count};
    *words = (Nodes){words->items + count, words->count - count};
    return taken;
}

static Variable *parameter_variable(const Translator *t, const Function *function, int index) {
    return meaning(t, function->begin[index].result)->variable;
}

static const SpirvType *parameter_type(const Translator *t, const Function *function, int index) {
    const Variable *variable = parameter_variable(t, function, index);
    return variable ? variable->type : type_named(t->module, function->begin[index].type);
}

static Variable *shared_global(const Translator *t, const Function *function, int slot, int use) {
    Variable *global = t->slot_variables[slot];
    return !is_inlined(function) && function->globals[slot] & use && !global->array ? global : NULL;
}

static void append_globals(Translator *t, WordList *list, const Function *function, int use) {
    for (int slot = 0; slot < t->global_count; slot++)
        if (shared_global(t, function, slot, use))
            append_words(t, list, load_words(t, pointer_to(t->slot_variables[slot])));
}

static void store_globals(Translator *t, Nodes *words, const Function *function, int use) {
    for (int slot = 0; slot < t->global_count; slot++) {
        Variable *global = shared_global(t, function, slot, use);
        if (global)
            store_words(t, pointer_to(global), take_words(words, global->type->words));
    }
}

static Nodes gather_inputs(Translator *t, const Function *function, const Instruction *call) {
    WordList list = {0};
    append_words(t, &list, new_nodes(&t->builder, 0));
    for (int i = 1; i <= function->parameter_count; i++) {
        const Variable *variable = parameter_variable(t, function, i);
        const SpirvId argument = operand(call, i);
        const Nodes words =
            variable ? load_words(t, pointer_of(t, argument)) : value_of(t, argument);
        check_type(t, parameter_type(t, function, i), words);
        append_words(t, &list, words);
    }
    append_globals(t, &list, function, GLOBAL_USED);
    return (Nodes){list.items, list.count};
}

// From the callee's side. Gives nothing if it never returns.
static Nodes run(Translator *t, Function *function, Nodes inputs) {
    const int slot_count = t->slot_count;
    push_variable(t, &function->result);
    for (int i = 1; i <= function->parameter_count; i++) {
        Variable *variable = parameter_variable(t, function, i);
        const Nodes words = take_words(&inputs, parameter_type(t, function, i)->words);
        if (variable) {
            push_variable(t, variable);
            store_words(t, pointer_to(variable), words);
        } else {
            define_value(t, &function->begin[i], words);
        }
    }
    store_globals(t, &inputs, function, GLOBAL_USED);
    translate_body(t, function, !is_inlined(function));
    WordList outputs = {0};
    if (t->builder.region) {
        append_words(t, &outputs, load_words(t, pointer_to(&function->result)));
        for (int i = 1; i <= function->parameter_count; i++) {
            Variable *variable = parameter_variable(t, function, i);
            if (variable && variable->written)
                append_words(t, &outputs, load_words(t, pointer_to(variable)));
        }
        append_globals(t, &outputs, function, GLOBAL_WRITTEN);
    }
    t->slot_count = slot_count;
    return (Nodes){outputs.items, outputs.count};
}

static void scatter_outputs(Translator *t, const Function *function, const Instruction *call,
                            Nodes outputs) {
    define_value(t, call, take_words(&outputs, function->result.type->words));
    for (int i = 1; i <= function->parameter_count; i++) {
        const Variable *variable = parameter_variable(t, function, i);
        if (variable && variable->written)
            store_words(t, pointer_of(t, operand(call, i)),
                        take_words(&outputs, variable->type->words));
    }
    store_globals(t, &outputs, function, GLOBAL_WRITTEN);
}

// ---- Functions that stay functions

// For each input, the frame constant that it is, or NULL.
static Nodes constant_inputs(Translator *t, Function *function, Nodes inputs) {
    const Nodes constants = new_nodes(&t->builder, inputs.count);
    const bool first = !function->agreed.items;
    if (first)
        function->agreed = new_nodes(&t->builder, inputs.count);
    for (int i = 0; i < inputs.count; i++) {
        constants.items[i] = is_frame_constant(inputs.items[i]) ? inputs.items[i] : NULL;
        Node **agreed = &function->agreed.items[i];
        *agreed = first || *agreed == constants.items[i] ? constants.items[i] : NULL;
    }
    return constants;
}

// Textures stay, since they cannot be passed. Those that are globals never change.
static void keep_agreed(Translator *t, const Function *function, Nodes constants) {
    int at = 0;
    for (int i = 1; i <= function->parameter_count; i++) {
        const SpirvType *type = parameter_type(t, function, i);
        for (int word = 0; word < type->words; word++, at++)
            if (type->word_kinds[word] != WORD_TEXTURE)
                constants.items[at] = function->agreed.items[at];
    }
    for (; at < constants.count; at++)
        constants.items[at] = function->agreed.items[at];
}

static Node **memo_for(Translator *t, const void *owner, Nodes nodes) {
    Digest key = {0};
    digest_add(&key, &owner, sizeof owner);
    digest_add(&key, nodes.items, nodes.count * sizeof(Node *));
    return (Node **)build_memo(&t->builder, key);
}

static Node *make_instance(Translator *t, Function *function, Nodes inputs, Nodes built_in) {
    Builder *builder = &t->builder;
    Region *region = builder->region;
    const int slot_count = t->slot_count, unrolling = t->unrolling;
    const State state = save_state(t, slot_count);
    int count = 0;
    for (int i = 0; i < inputs.count; i++)
        count += !built_in.items[i];
    Node *instance = begin_function(t, count);
    const Nodes own = new_nodes(builder, inputs.count);
    for (int i = 0, next = 0; i < inputs.count; i++)
        own.items[i] =
            built_in.items[i] ?: new_result(builder, instance, next++, inputs.items[i]->type);
    const int64_t folded_cost = builder->folded_cost, placed_cost = builder->placed_cost;
    t->unrolling = 1;
    const Nodes outputs = run(t, function, own);
    end_function(t, instance, outputs);
    if (builder->placed_cost > placed_cost || instance->body->first) {
        function->instance_count++;
        function->folded_cost += builder->folded_cost - folded_cost;
        function->placed_cost += builder->placed_cost - placed_cost;
    }
    t->unrolling = unrolling;
    builder->region = region;
    restore_state(t, state, slot_count);
    return instance;
}

// What the callee only hands back, the caller already has.
static Node *output_of(Builder *builder, Node *call, int index) {
    Node *output = call->target->exit->operands.items[index];
    if (output->op == OP_RESULT && output->source == call->target)
        return call->operands.items[output->number];
    if (is_frame_constant(output))
        return output;
    return call->results.items[index] ?: new_result(builder, call, index, output->type);
}

static bool uses_global_array(const Translator *t, const Function *function) {
    for (int slot = 0; slot < t->global_count; slot++)
        if (function->globals[slot] && t->slot_variables[slot]->array)
            return true;
    return false;
}

static Nodes passed_inputs(Builder *builder, Nodes inputs, Nodes built_in) {
    Nodes passed = {new_nodes(builder, inputs.count).items, 0};
    for (int i = 0; i < inputs.count; i++)
        if (!built_in.items[i])
            passed.items[passed.count++] = inputs.items[i];
    return passed;
}

static Node *add_call(Builder *builder, Node *instance, Nodes operands) {
    Node *call = new_node(builder, OP_CALL, TYPE_NONE, operands);
    call->target = instance;
    call->results = new_nodes(builder, instance->exit ? instance->exit->operands.count : 0);
    add_use(&instance->uses, call);
    region_append(builder->region, call);
    return call;
}

static bool is_worth_specialising(const Function *function) {
    return function->instance_count < FREE_INSTANCES ||
           (function->placed_cost < MAX_INSTANCES_COST &&
            2 * function->folded_cost > function->placed_cost);
}

static Nodes call_instance(Translator *t, Function *function, Nodes inputs) {
    Builder *builder = &t->builder;
    const Nodes built_in = constant_inputs(t, function, inputs);
    if (!is_worth_specialising(function) && !*memo_for(t, function, built_in))
        keep_agreed(t, function, built_in);
    Node **instance = memo_for(t, function, built_in);
    if (!*instance)
        *instance = make_instance(t, function, inputs, built_in);
    const Nodes operands = passed_inputs(builder, inputs, built_in);
    Node **earlier = memo_for(t, *instance, operands);
    if (!*earlier || !is_visible(builder, *earlier, builder->region) ||
        uses_global_array(t, function))
        *earlier = add_call(builder, *instance, operands);
    Node *call = *earlier;
    const Nodes outputs = new_nodes(builder, call->results.count);
    for (int i = 0; i < outputs.count; i++)
        outputs.items[i] = output_of(builder, call, i);
    if (!(*instance)->exit)
        label_reach(t, label_for(t, 0)); // no lane gets here, but the path needs an end
    return outputs;
}

void translate_call(Translator *t, const Instruction *call) {
    Function *function = function_named(t, operand(call, 0));
    build_spend(&t->builder, t->global_count);
    const Nodes inputs = gather_inputs(t, function, call);
    const Nodes outputs =
        is_inlined(function) ? run(t, function, inputs) : call_instance(t, function, inputs);
    if (!t->builder.region)
        return;
    scatter_outputs(t, function, call, outputs);
    if (function->discards) {
        return_if(t, t->slots[t->discarded.slot][0]);
        if (t->builder.region)
            set_discarded(t, false);
    }
}
