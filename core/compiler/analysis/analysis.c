#include "core/compiler/analysis/analysis.h"

static void note_structure(Node *node, void *context) {
    IrShader *shader = context;
    if (node->op == OP_CALL) {
        const int depth = function_of(node->region)->depth + 1;
        if (node->target->depth < depth)
            node->target->depth = depth;
        if (shader->call_depth < depth)
            shader->call_depth = depth;
    }
    if (node->op != OP_JUMP)
        return;
    for (Region *region = node->region; region->owner != node->target; region = parent_of(region)) {
        region->owner->escaped = true;
        region->repeats |= node->target->op == OP_LOOP;
    }
}

void find_structure(IrShader *shader) {
    visit_shader(shader, false, note_structure, shader);
}

bool shader_analyse(IrShader *shader, Error *error) {
    find_structure(shader);
    if (shader->call_depth > SHADER_MAX_CALL_DEPTH)
        return fail_input(error, "calls are nested over %d deep", SHADER_MAX_CALL_DEPTH);
    if (!find_liveness(shader, error))
        return false;
    find_uniformity(shader);
    find_costs(shader);
    if (shader->operation_count > SHADER_MAX_OPERATIONS)
        return fail_input(error,
                          "the shader is too large: it has %d operations, and the limit is %d",
                          shader->operation_count, SHADER_MAX_OPERATIONS);
    if (shader->array_words > SHADER_MAX_ARRAY_WORDS)
        return fail_input(error, "the arrays that change hold %d numbers, and the limit is %d",
                          shader->array_words, SHADER_MAX_ARRAY_WORDS);
    if (shader->functions->body->cost > SHADER_MAX_STEPS)
        return fail_input(error, "the shader's calls come to over %d operations for one pixel",
                          SHADER_MAX_STEPS);
    return true;
}
