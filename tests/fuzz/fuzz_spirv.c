// Any bytes as a SPIR-V module, without spirv-val, through to its frame constants and its C.
#include <stdlib.h>

#include "core/compiler/analysis/analysis.h"
#include "core/compiler/codegen/codegen.h"
#include "core/compiler/frame.h"
#include "core/compiler/translate/translate.h"

// Generated code is safe only if no value is read where it may not have been computed.
static void check_operands(Node *node, void *context) {
    (void)context;
    for (int i = 0; i < node->operands.count; i++) {
        const Node *operand = node->operands.items[i];
        const Region *region = node->region;
        if (!operand || !operand->live || is_frame_constant(operand))
            continue;
        while (region && region != operand->region)
            region = parent_of(region);
        const bool handed_on = node->op == OP_JUMP || node->op == OP_LOOP || node->op == OP_CALL;
        const Node *label = node->op == OP_LOOP ? node : node->target;
        if (!region && (!handed_on || label->results.items[i]->live))
            abort();
    }
}

static void finish(const IrShader *shader, const ShaderInterface *interface, Error *error) {
    static const TextureBinding textures[SHADER_MAX_TEXTURES];
    Word *uniforms = calloc(interface->uniforms.words + 1, sizeof(Word));
    Word *words = calloc(shader->frame_words + 1, sizeof(Word));
    Bytes text = {0};
    visit_shader(shader, true, check_operands, NULL);
    evaluate_frame(shader, &(ProgramBindings){uniforms, .textures = textures}, words);
    generate_c(shader, 1, &text, error);
    free(text.items);
    free(words);
    free(uniforms);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    IrShader shader = {0};
    Module module;
    ShaderInterface interface;
    ProgramUsage usage;
    Error error;
    if (module_read(&module, data, size, &shader.arena, &error) &&
        module_reflect(&module, &shader.arena, &interface, &error) &&
        shader_translate(&shader, &module, &interface, &(ProgramSource){0}, &error) &&
        shader_analyse(&shader, &error) && shader_find_usage(&shader, &interface, &usage, &error))
        finish(&shader, &interface, &error);
    arena_free(&shader.arena);
    return 0;
}
