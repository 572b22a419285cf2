#include "core/compiler/analysis/analysis.h"
#include "core/compiler/runtime/lookup_kind.h"

typedef struct {
    const IrShader *shader;
    ProgramUsage *usage;
} Finder;

static void note_use(Node *node, void *context) {
    const Finder *finder = context;
    ProgramUsage *usage = finder->usage;
    if (node->op == OP_INPUT) {
        usage->inputs[node->number] = true;
        usage->operands[node->number] = !is_only_passed_on(finder->shader, node);
    } else if (node->op == OP_LOOKUP) {
        usage->textures[node->number & LOOKUP_TEXTURE] = true;
        usage->mipmaps[node->number & LOOKUP_TEXTURE] |=
            (node->number & (LOOKUP_QUAD | LOOKUP_GRADIENTS | LOOKUP_LEVEL)) != 0;
    }
}

static OutputOrigin origin_of(const Node *output) {
    if (!output)
        return (OutputOrigin){.kind = ORIGIN_UNWRITTEN};
    return (OutputOrigin){output->op == OP_CONSTANT  ? ORIGIN_CONSTANT
                          : output->op == OP_UNIFORM ? ORIGIN_UNIFORM
                          : output->op == OP_INPUT   ? ORIGIN_INPUT
                                                     : ORIGIN_COMPUTED,
                          word_of(output)};
}

static bool find_uniforms(IrShader *shader, const ShaderVariables *uniforms, ProgramUsage *usage,
                          Error *error) {
    bool *words = arena_new(&shader->arena, uniforms->words, sizeof *words, error);
    bool *used = arena_new(&shader->arena, uniforms->count, sizeof *used, error);
    if (!words || !used)
        return false;
    for (const Node *node = shader->constants; node; node = node->next)
        if (node->live && node->op == OP_UNIFORM)
            words[node->number] = true;
        else if (node->live && node->op == OP_TEXTURE_SIZE)
            usage->textures[node->number / SIZE_PARTS] = true;
    for (int i = 0; i < uniforms->count; i++)
        used[i] = memchr(words + uniforms->items[i].offset, true, uniforms->items[i].size);
    usage->uniforms = used;
    return true;
}

bool shader_find_usage(IrShader *shader, const ShaderInterface *interface, ProgramUsage *usage,
                       Error *error) {
    *usage = (ProgramUsage){.derivatives = shader->derivatives};
    visit_shader(shader, true, note_use, &(Finder){shader, usage});
    const Node *exit = shader->functions->exit;
    const int count = interface->outputs.words;
    for (int i = 0; i < count; i++)
        usage->outputs[i] =
            exit ? origin_of(exit->operands.items[i]) : (OutputOrigin){.kind = ORIGIN_COMPUTED};
    const Node *discarded = exit ? exit->operands.items[count] : NULL;
    usage->discards = discarded && may_be_true(discarded);
    return find_uniforms(shader, &interface->uniforms, usage, error);
}
