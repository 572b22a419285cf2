#include "core/compiler/frame.h"

static Word value_of(const Node *node, const Word *words) {
    return node->op == OP_CONSTANT ? word_of(node) : words[node->slot];
}

// A texture that is missing is one texel.
static int size_part(const Texture *texture, SizePart part) {
    if (!texture)
        return 1;
    return part == PART_WIDTH    ? texture->levels->width
           : part == PART_HEIGHT ? texture->levels->height
                                 : texture->level_count;
}

static Word evaluate(const Node *node, const ProgramBindings *bindings, const Word *words) {
    Word operands[3] = {0};
    for (int i = 0; i < node->operands.count; i++)
        operands[i] = value_of(node->operands.items[i], words);
    switch (node->op) {
    case OP_UNIFORM:
        return bindings->uniforms[node->number];
    case OP_TEXTURE_SIZE:
        return (Word){.integer = size_part(bindings->textures[node->number / SIZE_PARTS].faces[0],
                                           node->number % SIZE_PARTS)};
    case OP_Y_SIGN:
        return (Word){bindings->y_runs_up ? -1 : 1};
    case OP_TABLE_ITEM:
        return value_of(node->table->items.items[operands[0].bits], words);
    default:
        return operation_evaluate(node->op, operands);
    }
}

void evaluate_frame(const IrShader *shader, const ProgramBindings *bindings, Word *words) {
    for (const Node *node = shader->constants; node; node = node->next)
        if (node->live && node->op != OP_CONSTANT)
            words[node->slot] = evaluate(node, bindings, words);
    for (const Table *table = shader->tables; table; table = table->next)
        for (int i = 0; table->live && i < table->items.count; i++)
            words[table->slot + i] = value_of(table->items.items[i], words);
}
