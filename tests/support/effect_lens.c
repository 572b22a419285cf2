// lens: shows the opaque scene from left to right reversed, with its depth over 100 as blue.
#include "core/effects/built_in.h"
#include "core/simd/lanes.h"
#include "core/texture/sampler.h"

static const void *prepare(const void *settings, const PipelineContext *context) {
    (void)settings;
    PassInputs *inputs = NEW_UNIFORMS(PassInputs, context);
    if (inputs)
        *inputs = context->inputs;
    return inputs;
}

static void shade(const void *uniforms, Fragments *fragments, int count) {
    const PassInputs *inputs = uniforms;
    const float width = inputs->scene_color->levels->width;
    const float height = inputs->scene_color->levels->height;
    Floats2 at[MAX_VECTORS] = {0};
    Texels colors[MAX_VECTORS], depths[MAX_VECTORS];
    for (int i = 0; i < count; i++)
        at[i] = (Floats2){1 - fragments[i].screen.x / width, 1 - fragments[i].screen.y / height};
    sample_at(inputs->scene_color, at, all_vectors(count), RGBA, colors);
    sample_at(inputs->scene_depth, at, all_vectors(count), RED, depths);
    for (int i = 0; i < count; i++) {
        memcpy(fragments[i].color, colors[i].channel, sizeof colors[i].channel);
        fragments[i].color[2] = depths[i].channel[0] / 100;
    }
}

static void describe(const void *settings, const PipelineTarget *target, Pipeline *pipeline) {
    (void)settings, (void)target;
    pipeline->prepare = prepare;
    pipeline->fragment = shade;
    pipeline->inputs = INPUT_SCREEN;
    pipeline->uses = USES_SCENE_COLOR | USES_SCENE_DEPTH;
}

EFFECT(lens) = {.name = "lens", .translucent = true, .describe = describe};
