// The words that SPIR-V's ids stand for.
#include "core/compiler/translate/translator.h"

// A texture's word is its number.
Type type_of_word(const SpirvType *type, int word) {
    const int kind = type->word_kinds[word];
    return kind == SCALAR_FLOAT ? TYPE_FLOAT : kind == SCALAR_BOOL ? TYPE_BOOL : TYPE_INT;
}

Nodes constants_of(Translator *t, const SpirvType *type, const Word *words) {
    const Nodes nodes = new_nodes(&t->builder, type->words);
    for (int i = 0; i < nodes.count; i++)
        nodes.items[i] = constant(&t->builder, type_of_word(type, i), words ? words[i].bits : 0);
    return nodes;
}

Nodes zeros_of(Translator *t, const SpirvType *type) {
    return constants_of(t, type, NULL);
}

Nodes value_of(Translator *t, SpirvId id) {
    Nodes *words = &meaning(t, id)->words;
    const Word *constant_words = definition(t->module, id)->constant;
    if (!words->items && constant_words)
        *words = constants_of(t, type_of(t->module, id), constant_words);
    if (!words->items)
        build_fail_malformed(&t->builder);
    build_spend(&t->builder, words->count);
    for (int i = 0; i < words->count; i++)
        if (!is_visible(&t->builder, words->items[i], t->builder.region))
            BUILD_FAIL(&t->builder, "the SPIR-V module uses a value outside the branch or loop "
                                    "that made it, so it is not glslang's unoptimised output");
    return *words;
}

Node **words_of(Translator *t, SpirvId id, int count) {
    const Nodes words = value_of(t, id);
    if (words.count != count)
        build_fail_malformed(&t->builder);
    return words.items;
}

void check_type(Translator *t, const SpirvType *type, Nodes words) {
    if (words.count != type->words)
        build_fail_malformed(&t->builder);
    for (int i = 0; i < words.count; i++)
        if (words.items[i]->type != type_of_word(type, i))
            build_fail_malformed(&t->builder);
}

void define_value(Translator *t, const Instruction *instruction, Nodes words) {
    check_type(t, type_named(t->module, instruction->type), words);
    meaning(t, instruction->result)->words = words;
}
