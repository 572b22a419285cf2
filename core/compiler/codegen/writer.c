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

void write_line(Writer *writer, const char *format, ...) {
    char pattern[8 * sizeof(Text)], copy[sizeof pattern];
    va_list arguments;
    va_start(arguments, format);
    const size_t length = vsnprintf(pattern, sizeof pattern, format, arguments);
    va_end(arguments);
    assert(length < sizeof pattern);
    const int copies = strchr(pattern, '@') ? writer->interleave : 1;
    for (int k = 0; k < copies && !writer->failed; k++) {
        for (size_t i = 0; i < length; i++)
            copy[i] = pattern[i] == '@' ? '0' + k : pattern[i];
        copy[length] = '\n';
        writer->failed = !bytes_append(writer->text, copy, length + 1, writer->error);
    }
}

const char *vector_type(Type type) {
    return type == TYPE_FLOAT ? "Floats" : type == TYPE_INT ? "Uints" : "Mask";
}

const char *c_type(const Node *node) {
    if (node->varying)
        return vector_type(node->type);
    return node->type == TYPE_FLOAT ? "float" : node->type == TYPE_INT ? "uint32_t" : "bool";
}

Text name_of(const Node *node) {
    if (!is_frame_constant(node))
        return text_of(node->varying ? "v%d_@" : "v%d", node->id);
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
        write_line(writer, "Floats %s = (Floats)spread_int(0x%xu);", name.text, node->number);
    else
        write_line(writer, "%s %s = spread_%s(%s);", vector_type(node->type), name.text,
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
