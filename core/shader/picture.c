// A picture shader's pipeline: its program, and then from sRGB to the scene's colours.
#include "core/pipeline/fragments.h"
#include "core/pipeline/uniforms.h"
#include "core/shader/pipelines.h"
#include "core/shader/shader.h"
#include "core/simd/lanes.h"

typedef struct {
    bool opaque;
} Settings;

static const Param keys[] = {
    {PARAM(Settings, opaque, PARAM_BOOL, "true"),
     .help = "the shader's alpha is ignored, as on Shadertoy"},
};

typedef struct {
    PreparedStage stage;
    bool makes_uv; // from the place on the screen
    float per_pixel[2];
    bool decodes, sets_alpha;
} Picture;

static bool prepare_stage(const Shader *shader, const void *settings,
                          const PipelineContext *context, PreparedStage *stage) {
    const bool on_object = context->target.role == ROLE_SURFACE;
    const Port ports[] = {
        {shader->color_output, offsetof(Fragments, color), 4},
        {"sfx_place", on_object ? offsetof(Fragments, uv) : offsetof(Fragments, screen), 2},
        {"v_texcoord", offsetof(Fragments, uv), 2},
        {"sfx_facing", offsetof(Fragments, facing), on_object},
    };
    return stage_prepare(&shader->fragment, &FRAGMENT_PORTS(ports), settings, context, stage);
}

static const void *prepare(const void *settings, const PipelineContext *context) {
    const Shader *shader = context->target.effect_data;
    const PipelineRole role = context->target.role;
    Picture *picture = NEW_UNIFORMS(Picture, context);
    if (!picture || !prepare_stage(shader, settings, context, &picture->stage))
        return NULL;
    picture->makes_uv = role != ROLE_SURFACE && stage_reads(&shader->fragment, "v_texcoord");
    picture->per_pixel[0] = 1.f / context->view->width;
    picture->per_pixel[1] = 1.f / context->view->height;
    picture->decodes = context->linear && role != ROLE_BUFFER;
    // An object's own `blend` may use alpha. The other roles have it in their state.
    picture->sets_alpha = role == ROLE_SURFACE && ((const Settings *)settings)->opaque;
    return picture;
}

static void finish(const Picture *picture, Fragments *fragments, int count) {
    for (Fragments *f = fragments; picture->decodes && f < fragments + count; f++) {
        UNROLLED for (int c = 0; c < 3; c++) {
            f->color[c] = lanes_srgb_decode(f->color[c]);
        }
    }
    for (Fragments *f = fragments; picture->sets_alpha && f < fragments + count; f++)
        f->color[3] = splat(1);
}

static void shade(const void *uniforms, Fragments *fragments, int count) {
    const Picture *picture = uniforms;
    for (Fragments *f = fragments; picture->makes_uv && f < fragments + count; f++)
        f->uv =
            (Floats2){f->screen.x * picture->per_pixel[0], 1 - f->screen.y * picture->per_pixel[1]};
    stage_run(&picture->stage, fragments, count);
    finish(picture, fragments, count);
}

static void describe(const void *settings, const PipelineTarget *target, Pipeline *pipeline) {
    const Stage *stage = &((const Shader *)target->effect_data)->fragment;
    pipeline->prepare = prepare;
    pipeline->fragment = shade;
    pipeline->inputs = INPUT_COVERED | (target->role == ROLE_SURFACE ? INPUT_UV : INPUT_SCREEN);
    if (target->role == ROLE_SURFACE && stage_reads(stage, "sfx_facing"))
        pipeline->inputs |= INPUT_FACING;
    const bool opaque = ((const Settings *)settings)->opaque;
    if (!opaque && pipeline->state.blend == BLEND_OPAQUE)
        pipeline->state = render_state_for(BLEND_ALPHA);
    if (target->role == ROLE_POST_EFFECT) {
        pipeline->state = render_state_for(opaque ? BLEND_OPAQUE : BLEND_REPLACE);
        pipeline->uses |= USES_SRGB_PICTURE;
    }
    stage_describe(stage, settings, pipeline);
}

const ShaderKind LANES_NAME(picture_shader_kind) = {
    .summary = "a picture shader",
    .keys = &(const ParamTable)PARAM_TABLE(Settings, keys),
    .describe = describe,
};
