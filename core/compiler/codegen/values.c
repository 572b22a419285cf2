// Operations, memory and texture look-ups. Only stores and look-ups use the mask: any other node is
// computed for all lanes, since none can go wrong.
#include "core/compiler/codegen/writer.h"
#include "core/compiler/runtime/lookup_kind.h"

static void write_operation(Writer *writer, const Node *node) {
    const Operation *operation = &operations[node->op];
    const bool scalar = !node->varying && operation->traits & (PLAIN | SCALAR);
    Text operands[3] = {0};
    for (int i = 0; i < node->operands.count; i++) {
        const Node *operand = node->operands.items[i];
        operands[i] = text_of("%s%s", i ? ", " : "",
                              (scalar ? name_of(operand) : vector_of(writer, operand)).text);
    }
    const char *prefix = operation->traits & LARGE              ? "called"
                         : scalar && operation->traits & SCALAR ? "scalar"
                                                                : "op";
    const Text narrow =
        text_of(node->varying || scalar ? "%.0s" : "first_%s", type_name(node->type));
    (node->varying ? write_in_run : write_ahead)(
        writer, "%s %s = %s(%s_%s(%s%s%s));", c_type(node), name_of(node).text, narrow.text, prefix,
        operation->name, operands[0].text, operands[1].text, operands[2].text);
}

// The cosine of a sine's angle, or the reverse, if it comes soon after.
static Node *partner_of(const Node *node) {
    enum { REACH = 64 };
    const Op wanted = node->op == OP_SIN ? OP_COS : node->op == OP_COS ? OP_SIN : OPERATION_COUNT;
    Node *next = node->next;
    for (int i = 0; next && i < REACH; i++, next = next->next)
        if (next->op == wanted && next->live && next->operands.items[0] == node->operands.items[0])
            return next;
    return NULL;
}

static void write_grouped(Writer *writer, const Node *node) {
    Node *partner = partner_of(node);
    const bool swapped = partner && node->op == OP_COS;
    const Node *both[] = {swapped ? partner : node, swapped ? node : partner};
    Text operands[2];
    for (int i = 0; i < node->operands.count; i++)
        operands[i] = vector_of(writer, node->operands.items[i]);
    write_line(writer, "grouped_%s(results", partner ? "sin_cos" : operations[node->op].name);
    for (int i = 0; i < node->operands.count; i++)
        write_line(writer, "    , %s /* @ */", operands[i].text);
    write_line(writer, ");");
    for (int i = 0; i < 2 && both[i]; i++)
        write_line(writer, "Floats %s = results[%d + @];", name_of(both[i]).text,
                   i * writer->interleave);
    if (partner)
        partner->written = true;
}

// ---- Memory

// From words that all lanes share.
static void write_shared_load(Writer *writer, const Node *node, Text first, int count) {
    const Text index = name_of(node->operands.items[0]);
    if (node->varying)
        write_line(writer, "Uints %s = gather_words(%s, %d, %s);", name_of(node).text, first.text,
                   count, index.text);
    else
        write_line(writer, "%s %s = ((const Pun *)(%s))[%s].%s;", c_type(node), name_of(node).text,
                   first.text, index.text, node->type == TYPE_FLOAT ? "real" : "bits");
}

static void write_load(Writer *writer, const Node *node) {
    const Node *index = node->operands.items[0];
    const int array = node->array->id;
    if (!node->array->varying)
        write_shared_load(writer, node, text_of("s->a%d + %u", array, node->number),
                          node->array->words - (int)node->number);
    else if (index->varying)
        write_line(writer, "Uints %s = gather_items(&s->a%d[%u][@], %d, %s);", name_of(node).text,
                   array, node->number, writer->interleave, name_of(index).text);
    else
        write_line(writer, "Uints %s = s->a%d[%u + %s][@];", name_of(node).text, array,
                   node->number, name_of(index).text);
}

static void write_store(Writer *writer, const Node *node, LaneMask mask) {
    const Node *index = node->operands.items[0], *value = node->operands.items[1];
    const int array = node->array->id;
    if (!node->array->varying) {
        write_line(writer, "s->a%d[%u + %s] = %s;", array, node->number, name_of(index).text,
                   name_of(value).text);
        return;
    }
    const Text vector = vector_of(writer, value);
    const Text item = text_of("s->a%d[%u + %s][@]", array, node->number,
                              index->varying ? "0" : name_of(index).text);
    if (index->varying)
        write_line(writer, "scatter_items(&%s, %d, %s, %s, %s);", item.text, writer->interleave,
                   name_of(index).text, vector.text, mask.name.text);
    else if (mask.partial)
        write_line(writer, "put_ints((Ints *)&%s, %s, (Ints)%s);", item.text, mask.name.text,
                   vector.text);
    else
        write_line(writer, "%s = %s;", item.text, vector.text);
}

// ---- Textures

static void write_lookup(Writer *writer, const Node *node, LaneMask mask) {
    static const char *const fields[LOOKUP_OPERANDS] = {
        "at[@].x",     "at[@].y",     "z[@]",        "level[@]",    "step_x[@].x", "step_x[@].y",
        "step_x[@].z", "step_y[@].x", "step_y[@].y", "step_y[@].z", "offset[@].x", "offset[@].y"};
    for (int i = 0; i < LOOKUP_OPERANDS; i++)
        if (node->operands.items[i])
            write_line(writer, "s->lookup.%s = %s;", fields[i],
                       vector_of(writer, node->operands.items[i]).text);
    unsigned channels = 0;
    for (int c = 0; c < 4; c++)
        channels |= (node->results.items[c]->live > 0) << c;
    // A vector without a running lane has no quad that could see its results.
    const int vectors = ++writer->names;
    write_line(writer, "uint32_t t%d = %d;", vectors,
               mask.partial ? 0 : (1 << writer->interleave) - 1);
    if (mask.partial)
        write_line(writer, "t%d |= (uint32_t)any(%s) << @;", vectors, mask.name.text);
    write_line(writer,
               "s->environment->look_up(s->environment->textures, 0x%x, %u, t%d, &s->lookup);",
               node->number, channels, vectors);
    for (int c = 0; c < 4; c++)
        if (channels >> c & 1)
            write_line(writer, "Floats %s = s->lookup.results[@][%d];",
                       name_of(node->results.items[c]).text, c);
}

void write_value(Writer *writer, const Node *node, LaneMask mask) {
    switch (node->op) {
    case OP_INPUT:
        if (!is_only_passed_on(writer->shader, node))
            write_line(writer, "%s %s = (%s)load_input(group->from[@], environment->inputs[%u]);",
                       c_type(node), name_of(node).text, c_type(node), node->number);
        break;
    case OP_TABLE_ITEM:
        write_shared_load(writer, node, text_of("&words[%d].bits", node->table->slot),
                          node->table->items.count);
        break;
    case OP_LOAD:
        write_load(writer, node);
        break;
    case OP_STORE:
        write_store(writer, node, mask);
        break;
    case OP_CLEAR:
        write_line(writer, "memset(s->a%d, 0, sizeof s->a%d);", node->array->id, node->array->id);
        break;
    case OP_LOOKUP:
        write_lookup(writer, node, mask);
        break;
    case OP_CALL:
        write_call(writer, node, mask);
        break;
    default:
        if (!node->varying || !(operations[node->op].traits & GROUPED))
            write_operation(writer, node);
        else if (!node->written)
            write_grouped(writer, node);
    }
}
