// The file and its functions. Nothing is recursive, so each function's parameters and results, and
// each array, have one place in the struct State. A function gives false if the shader has
// run out of steps.
#include "core/compiler/codegen/codegen.h"

#include "core/compiler/codegen/writer.h"

// ---- Calls

// The field of State in which a function leaves one of its results.
static Text result_field(const Node *function, int index) {
    const Node *value = function->exit->operands.items[index];
    return text_of("out%d_%d%s", function->id, index, value->varying ? "_@" : "");
}

// Whether any call needs it.
static bool is_returned(const Node *function, int index) {
    for (const Node *call = function->uses; call; call = call->next_use)
        if (call->results.items[index] && call->results.items[index]->live)
            return true;
    return false;
}

void write_call(Writer *writer, const Node *call, LaneMask mask) {
    const Node *callee = call->target;
    for (int i = 0; i < call->operands.count; i++) {
        const Node *parameter = callee->results.items[i];
        if (parameter->live)
            write_line(writer, "%s = %s;", name_of(parameter).text,
                       value_like(writer, call->operands.items[i], parameter).text);
    }
    write_line(writer, "s->mask%d[@] = %s;", callee->id, mask.name.text);
    write_line(writer, "if (!f%d(s, words)) return false;", callee->id);
    for (int i = 0; i < call->results.count; i++) {
        const Node *result = call->results.items[i];
        if (result && result->live)
            write_line(writer, "%s %s = s->%s;", c_type(result), name_of(result).text,
                       result_field(callee, i).text);
    }
}

// Inputs that are only handed on are loaded here, and not even here if they already lie in place.
static void write_passed_inputs(Writer *writer, Nodes outputs) {
    const int end = ++writer->names;
    write_line(writer, "if (true");
    for (int i = 0; i < outputs.count - 1; i++)
        if (outputs.items[i] && is_only_passed_on(writer->shader, outputs.items[i]))
            write_line(writer, "    && stays_in_place(environment, group, %u, %d)",
                       outputs.items[i]->number, i);
    write_line(writer, ") goto l%d;", end);
    for (int step = 0; step < 2; step++) {
        for (int i = 0; i < outputs.count - 1; i++) {
            const Node *input = outputs.items[i];
            if (!input || !is_only_passed_on(writer->shader, input))
                continue;
            if (step == 0)
                write_line(
                    writer,
                    "Uints passed%d_@ = load_input(group->from[@], environment->inputs[%u]);", i,
                    input->number);
            else
                write_line(writer,
                           "store_output(group->to[@], environment->outputs[%d], passed%d_@);", i,
                           i);
        }
    }
    write_line(writer, "l%d:;", end);
}

static void write_outputs(Writer *writer, Nodes outputs) {
    write_passed_inputs(writer, outputs);
    write_line(writer, "char *const to_@ = group->to[@];");
    for (int i = 0; i < outputs.count - 1; i++) {
        const Node *output = outputs.items[i];
        if (output && is_only_passed_on(writer->shader, output))
            continue;
        const Text value = output ? vector_of(writer, output) : text_of("(Ints){0}");
        const bool real = output && output->type == TYPE_FLOAT && !output->never_nan;
        write_line(writer, "const int output%d = environment->outputs[%d];", i, i);
        write_line(writer, "store_output(to_@, output%d, (Uints)%s(%s));", i,
                   real ? "without_nan" : "", value.text);
    }
    const Node *discarded = outputs.items[outputs.count - 1];
    if (may_be_true(discarded))
        write_line(writer, "group->discarded[@] = %s;", vector_of(writer, discarded).text);
}

void write_return(Writer *writer, const Node *exit) {
    const Node *function = writer->function;
    if (function == writer->shader->functions) {
        write_outputs(writer, exit->operands);
        return;
    }
    for (int i = 0; i < exit->operands.count; i++) {
        const Node *value = exit->operands.items[i];
        if (is_returned(function, i))
            write_line(writer, "s->%s = %s;", result_field(function, i).text, name_of(value).text);
    }
}

// ---- The file

static void write_fields(Writer *writer, const Node *function) {
    write_line(writer, "    struct {\n    Mask mask%d[%d];", function->id, writer->interleave);
    for (int i = 0; i < function->results.count; i++) {
        const Node *parameter = function->results.items[i];
        if (parameter->live)
            write_line(writer, "    %s %s;", c_type(parameter), variable_of(parameter).text);
    }
    for (int i = 0; function->exit && i < function->exit->operands.count; i++)
        if (is_returned(function, i))
            write_line(writer, "    %s %s;", c_type(function->exit->operands.items[i]),
                       result_field(function, i).text);
    write_line(writer, "    };");
}

// Functions of one depth never run at once, so they share their memory, and it stays in the cache.
static void write_call_frame(Writer *writer, int depth) {
    write_line(writer, "    union {");
    for (const Node *function = writer->shader->functions->next; function;
         function = function->next)
        if (function->live && function->depth == depth)
            write_fields(writer, function);
    write_line(writer, "    };");
}

static void write_state(Writer *writer) {
    const IrShader *shader = writer->shader;
    write_line(writer, "typedef struct {");
    write_line(writer, "    const Environment *environment;\n    const Group *group;");
    write_line(writer, "    int64_t steps;\n    Lookup lookup;");
    for (int depth = 1; depth <= shader->call_depth; depth++)
        write_call_frame(writer, depth);
    for (const Array *array = shader->arrays; array; array = array->next)
        if (array->live && array->varying)
            write_line(writer, "    Uints a%d[%d][%d];", array->id, array->words,
                       writer->interleave);
        else if (array->live)
            write_line(writer, "    uint32_t a%d[%d];", array->id, array->words);
    write_line(writer, "    uint32_t padding[SHADER_PADDING_WORDS];\n} State;");
}

static void write_body(Writer *writer, const Node *function, Text mask) {
    writer->function = function;
    write_line(writer, "Floats results[2 * INTERLEAVE];");
    write_region(writer, function->body, (LaneMask){mask, function->varying});
    write_line(writer, "return true;\n}");
}

bool generate_c(const IrShader *shader, int interleave, Bytes *text, Error *error) {
    Writer writer = {shader, interleave, text, .error = error};
    const Node *main = shader->functions;
    write_line(&writer, "#define INTERLEAVE %d\n#define EACH_MEMBER(f) %.*s", interleave,
               5 * interleave - 1, "f(0),f(1),f(2),f(3),f(4),f(5),f(6),f(7)");
    write_line(&writer, "#include \"core/compiler/runtime/prelude.h\"");
    write_state(&writer);
    for (const Node *function = main->next; function; function = function->next)
        if (function->live)
            write_line(&writer, "SHADER_FUNCTION(f%d);", function->id);
    for (const Node *function = main->next; function; function = function->next) {
        if (!function->live)
            continue;
        write_line(&writer, "SHADER_FUNCTION(f%d) {", function->id);
        write_body(&writer, function, text_of("s->mask%d[@]", function->id));
    }
    write_line(&writer, "SHADER_MAIN {");
    write_body(&writer, main, text_of("group->active[@]"));
    write_line(&writer, "SHADER_EXPORTS(%d)", SHADER_MAX_STEPS);
    return !writer.failed;
}
