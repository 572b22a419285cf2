// paint: a plain colour, drawn with any fixed-function state.
#include "core/effects/built_in.h"
#include "core/simd/lanes.h"
#include "tests/support/test_effects.h"

typedef struct {
    Color color;
    int state;
} Settings;

static const Param params[] = {
    {PARAM(Settings, color, PARAM_COLOR, "[1, 1, 1]"), .help = "what it paints"},
    {PARAM(Settings, state, PARAM_INTEGER, "0"), .min = 0, .max = 3,
     .help = "which of paint_states"},
};

static const void *prepare(const void *settings, const PipelineContext *context) {
    (void)context;
    return settings;
}

static void shade(const void *uniforms, Fragments *fragments, int count) {
    float color[4];
    set_color(color, ((const Settings *)uniforms)->color, 1);
    for (int i = 0; i < count; i++)
        for (int c = 0; c < 4; c++)
            fragments[i].color[c] = splat(color[c]);
}

static void describe(const void *settings, const PipelineTarget *target, Pipeline *pipeline) {
    (void)target;
    pipeline->prepare = prepare;
    pipeline->fragment = shade;
    pipeline->state = paint_states[((const Settings *)settings)->state];
}

EFFECT(paint) = {.name = "paint", .params = PARAM_TABLE(Settings, params), .describe = describe};
