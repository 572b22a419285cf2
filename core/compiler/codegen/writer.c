#include "core/compiler/codegen/writer.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

Text text_of(const char *format, ...) {
    Text result;
    va_list arguments;
    va_start(arguments, format);
    const size_t length = vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    assert(length < sizeof result.text);
    (void)length;
    return result;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FORMAT_LINE(line, format)                                                                  \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        const int length = vsnprintf(line, MAX_LINE, format, arguments);                           \
        va_end(arguments);                                                                         \
        assert(length < MAX_LINE);                                                                 \
        (void)length;                                                                              \
    } while (false)
// NOLINTEND(bugprone-macro-parentheses)

static void append(Writer *writer, const char *pattern, int member) {
    char line[MAX_LINE];
    size_t length = 0;
    for (; pattern[length]; length++)
        line[length] = pattern[length] == '@' ? '0' + member : pattern[length];
    line[length] = '\n';
    writer->failed = writer->failed || !bytes_append(writer->text, line, length + 1, writer->error);
}

static void end_run(Writer *writer) {
    for (int member = 0; member < writer->interleave; member++)
        for (int i = 0; i < writer->run_length; i++)
            append(writer, writer->run[i], member);
    writer->run_length = 0;
}

void write_line(Writer *writer, const char *format, ...) {
    char pattern[MAX_LINE];
    FORMAT_LINE(pattern, format);
    end_run(writer);
    for (int member = 0; member < (strchr(pattern, '@') ? writer->interleave : 1); member++)
        append(writer, pattern, member);
}

void write_in_run(Writer *writer, const char *format, ...) {
    FORMAT_LINE(writer->run[writer->run_length], format);
    if (++writer->run_length == RUN_LENGTH)
        end_run(writer);
}

void write_ahead(Writer *writer, const char *format, ...) {
    char line[MAX_LINE];
    FORMAT_LINE(line, format);
    append(writer, line, 0);
}

const char *vector_type(Type type) {
    return type == TYPE_FLOAT ? "Floats" : type == TYPE_INT ? "Uints" : "Mask";
}

const char *c_type(const Node *node) {
    if (node->varying)
        return vector_type(node->type);
    return node->type == TYPE_FLOAT ? "float" : node->type == TYPE_INT ? "uint32_t" : "bool";
}

Text variable_of(const Node *node) {
    return text_of(node->varying ? "v%d_@" : "v%d", node->id);
}

Text name_of(const Node *node) {
    // A parameter is read where the caller left it, since a copy would mostly go to the stack.
    if (node->op == OP_RESULT && node->source->op == OP_FUNCTION)
        return text_of("s->%s", variable_of(node).text);
    if (!is_frame_constant(node))
        return variable_of(node);
    if (node->op == OP_CONSTANT)
        return text_of(node->type == TYPE_FLOAT ? "scalar_from_bits(0x%xu)" : "0x%xu",
                       node->number);
    return text_of(node->type == TYPE_FLOAT ? "words[%d].real" : "words[%d].bits", node->slot);
}

Text vector_of(Writer *writer, const Node *node) {
    if (node->varying)
        return name_of(node);
    const Text name = text_of("t%d", ++writer->names);
    if (node->op == OP_CONSTANT && node->type == TYPE_FLOAT)
        write_ahead(writer, "Floats %s = (Floats)spread_int(0x%xu);", name.text, node->number);
    else
        write_ahead(writer, "%s %s = spread_%s(%s);", vector_type(node->type), name.text,
                    type_name(node->type), name_of(node).text);
    return name;
}

Text value_like(Writer *writer, const Node *node, const Node *like) {
    assert(like->varying || !node->varying);
    return like->varying ? vector_of(writer, node) : name_of(node);
}

void skip_if_empty(Writer *writer, Text mask, int label) {
    const int name = ++writer->names;
    write_line(writer, "Mask t%d = {0};", name);
    write_line(writer, "t%d |= %s;", name, mask.text);
    write_line(writer, "if (!any(t%d)) goto l%d;", name, label);
}

const char *type_name(Type type) {
    return type == TYPE_FLOAT ? "float" : type == TYPE_INT ? "int" : "bool";
}
