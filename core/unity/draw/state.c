#include "core/unity/draw/state.h"

// The renderer's values, in the order of Unity's enums.
static const Cull culls[] = {CULL_NONE, CULL_FRONT, CULL_BACK};
static const Compare comparisons[] = {COMPARE_ALWAYS,    COMPARE_NEVER,         COMPARE_LESS,
                                      COMPARE_EQUAL,     COMPARE_LESS_EQUAL,    COMPARE_GREATER,
                                      COMPARE_NOT_EQUAL, COMPARE_GREATER_EQUAL, COMPARE_ALWAYS};
static const BlendFactor factors[] = {FACTOR_ZERO,
                                      FACTOR_ONE,
                                      FACTOR_TARGET_COLOR,
                                      FACTOR_SOURCE_COLOR,
                                      FACTOR_ONE_MINUS_TARGET_COLOR,
                                      FACTOR_SOURCE_ALPHA,
                                      FACTOR_ONE_MINUS_SOURCE_COLOR,
                                      FACTOR_TARGET_ALPHA,
                                      FACTOR_ONE_MINUS_TARGET_ALPHA,
                                      FACTOR_SOURCE_ALPHA_SATURATE,
                                      FACTOR_ONE_MINUS_SOURCE_ALPHA};
static const BlendOp blend_ops[] = {BLEND_ADD, BLEND_SUBTRACT, BLEND_REVERSE_SUBTRACT, BLEND_MIN,
                                    BLEND_MAX};
static const StencilOp stencil_ops[] = {
    STENCIL_KEEP,      STENCIL_ZERO,   STENCIL_REPLACE,        STENCIL_INCREMENT,
    STENCIL_DECREMENT, STENCIL_INVERT, STENCIL_INCREMENT_WRAP, STENCIL_DECREMENT_WRAP};

// A setting's value must be from `least` to `most`.
static const struct {
    const char *name;
    int otherwise, least, most;
} settings_table[LAB_SETTING_COUNT] = {
    [LAB_CULL] = {"Cull", 2, 0, COUNT_OF(culls) - 1},
    [LAB_Z_WRITE] = {"ZWrite", 1, 0, LIMIT_NUMBER},
    [LAB_Z_TEST] = {"ZTest", 4, 0, COUNT_OF(comparisons) - 1},
    [LAB_SOURCE] = {"Blend", 1, 0, COUNT_OF(factors) - 1},
    [LAB_TARGET] = {"Blend", 0, 0, COUNT_OF(factors) - 1},
    [LAB_SOURCE_ALPHA] = {"Blend", 1, 0, COUNT_OF(factors) - 1},
    [LAB_TARGET_ALPHA] = {"Blend", 0, 0, COUNT_OF(factors) - 1},
    [LAB_BLEND_OP] = {"BlendOp", 0, 0, COUNT_OF(blend_ops) - 1},
    [LAB_BLEND_OP_ALPHA] = {"BlendOp", 0, 0, COUNT_OF(blend_ops) - 1},
    [LAB_COLOR_MASK] = {"ColorMask", 15, 0, 255},
    [LAB_OFFSET_FACTOR] = {"Offset", 0, -LIMIT_NUMBER, LIMIT_NUMBER},
    [LAB_OFFSET_UNITS] = {"Offset", 0, -LIMIT_NUMBER, LIMIT_NUMBER},
    [LAB_STENCIL_REF] = {"Ref", 0, 0, 255},
    [LAB_STENCIL_READ_MASK] = {"ReadMask", 255, 0, 255},
    [LAB_STENCIL_WRITE_MASK] = {"WriteMask", 255, 0, 255},
    [LAB_STENCIL_COMP] = {"Comp", 8, 0, COUNT_OF(comparisons) - 1},
    [LAB_STENCIL_PASS] = {"Pass", 0, 0, COUNT_OF(stencil_ops) - 1},
    [LAB_STENCIL_FAIL] = {"Fail", 0, 0, COUNT_OF(stencil_ops) - 1},
    [LAB_STENCIL_Z_FAIL] = {"ZFail", 0, 0, COUNT_OF(stencil_ops) - 1},
    [LAB_ALPHA_TO_MASK] = {"AlphaToMask", 0, 0, 0},
    [LAB_CONSERVATIVE] = {"Conservative", 0, 0, 0},
    [LAB_Z_CLIP] = {"ZClip", 1, 1, LIMIT_NUMBER},
};

// Unity's user interfaces set unity_GUIZTestMode, to its default for a canvas in the world.
static bool resolve(const UnityPass *pass, const Shader *shader, const void *settings,
                    double numbers[LAB_SETTING_COUNT], Error *error) {
    for (int i = 0; i < LAB_SETTING_COUNT; i++) {
        const LabValue *value = &pass->state.values[i];
        const Uniform *uniform =
            value->property ? stage_inputs_find(&shader->inputs, value->property) : NULL;
        numbers[i] = uniform && uniform->variable
                         ? *(const double *)((const char *)settings + uniform->offset)
                     : value->line && !value->property ? value->number
                                                       : settings_table[i].otherwise;
        if (numbers[i] < settings_table[i].least || numbers[i] > settings_table[i].most)
            return fail_input(error, "%s:%d: %s with the value %g%s%s is not supported", pass->file,
                              value->line, settings_table[i].name, numbers[i],
                              value->property ? " from " : "",
                              value->property ? value->property : "");
    }
    return true;
}

static void set_blend(RenderState *state, const double *numbers, bool has_alpha_factors) {
    const BlendEquation color = {factors[(int)numbers[LAB_SOURCE]],
                                 factors[(int)numbers[LAB_TARGET]],
                                 blend_ops[(int)numbers[LAB_BLEND_OP]]};
    const bool adds = color.op == BLEND_ADD, fades = color.source == FACTOR_SOURCE_ALPHA;
    const bool hides = color.target == FACTOR_ONE_MINUS_SOURCE_ALPHA;
    state->color_blend = color;
    state->blend = BLEND_EQUATION;
    if (has_alpha_factors)
        state->alpha_blend = (BlendEquation){factors[(int)numbers[LAB_SOURCE_ALPHA]],
                                             factors[(int)numbers[LAB_TARGET_ALPHA]],
                                             blend_ops[(int)numbers[LAB_BLEND_OP_ALPHA]]};
    else if (adds && color.source == FACTOR_ONE && color.target == FACTOR_ZERO)
        state->blend = BLEND_OPAQUE;
    else if (adds && fades && (hides || color.target == FACTOR_ONE))
        state->blend = hides ? BLEND_ALPHA : BLEND_ADDITIVE;
    else
        state->alpha_blend = hides ? (BlendEquation){FACTOR_ONE, color.target, BLEND_ADD}
                                   : (BlendEquation){FACTOR_ZERO, FACTOR_ONE, BLEND_ADD};
}

// Unity's mask has red as its highest bit. Coverage is written whenever any colour is.
static uint8_t kept_channels(int mask) {
    const int kept = (mask & 8 ? 0 : 1) | (mask & 4 ? 0 : 2) | (mask & 2 ? 0 : 4);
    return kept == 7 && !(mask & 1) ? 15 : kept;
}

static StencilState stencil_of(const double *numbers) {
    StencilState stencil = {.reference = (uint8_t)numbers[LAB_STENCIL_REF],
                            .read_mask = (uint8_t)numbers[LAB_STENCIL_READ_MASK],
                            .write_mask = (uint8_t)numbers[LAB_STENCIL_WRITE_MASK],
                            .compare = comparisons[(int)numbers[LAB_STENCIL_COMP]],
                            .on_fail = stencil_ops[(int)numbers[LAB_STENCIL_FAIL]],
                            .on_depth_fail = stencil_ops[(int)numbers[LAB_STENCIL_Z_FAIL]],
                            .on_pass = stencil_ops[(int)numbers[LAB_STENCIL_PASS]]};
    stencil.enabled = (int)numbers[LAB_STENCIL_COMP] != 0 &&
                      (stencil.compare != COMPARE_ALWAYS || stencil.on_pass != STENCIL_KEEP ||
                       stencil.on_depth_fail != STENCIL_KEEP);
    return stencil;
}

bool unity_state(const UnityPass *pass, const Shader *shader, const void *settings,
                 RenderState *state, Error *error) {
    double numbers[LAB_SETTING_COUNT];
    if (!resolve(pass, shader, settings, numbers, error))
        return false;
    const int queue = ((const UnitySettings *)settings)->queue;
    *state = (RenderState){.queue = pass->is_seen ? queue - UNITY_GEOMETRY_QUEUE : QUEUE_OPAQUE,
                           .overrides_cull = pass->state.values[LAB_CULL].line != 0,
                           .cull = culls[(int)numbers[LAB_CULL]],
                           .depth_compare = comparisons[(int)numbers[LAB_Z_TEST]],
                           .keeps_depth = numbers[LAB_Z_WRITE] == 0,
                           .depth_bias_slope = (float)numbers[LAB_OFFSET_FACTOR],
                           .depth_bias = (float)numbers[LAB_OFFSET_UNITS],
                           .stencil = stencil_of(numbers),
                           .kept_channels = kept_channels((int)numbers[LAB_COLOR_MASK])};
    set_blend(state, numbers, pass->state.values[LAB_SOURCE_ALPHA].line != 0);
    return true;
}
