// What an effect is to the rest of the program: a table of parameters, and pipelines that draw it.
#pragma once

#include "core/params/param.h"
#include "core/pipeline/pipeline.h"

typedef struct {
    const char *name;
    const char *summary; // one line
    ParamTable params;   // describes the effect's settings
    bool translucent;    // its objects default to "blend": "alpha" and "reflect": false
    bool needs_tangents; // its meshes get them, whether or not their materials have normal maps
    bool draws_pictures; // it may be the background, a post effect or a buffer

    // For exact loops: the travel (rate times time) after which one part of a PARAM_RATE row gives
    // the same picture again. It is 0 if there is none, and *why_not then says so in a phrase. NULL
    // means that no rate has one.
    double (*period)(const void *settings, const Param *rate, int part, const char **why_not);

    // Fills in one of its pipelines, which is all zeros but for the state that the object's `blend`
    // or the role stands for. An object is drawn with each of them in turn.
    void (*describe)(const void *settings, const PipelineTarget *target, Pipeline *pipeline);
    int pipeline_count; // 0 counts as 1
    const void *data;   // for one that is made at run time: see PipelineTarget
    bool is_shader;     // its data is then a Shader
} EffectType;

static inline int effect_pipeline_count(const EffectType *type) {
    return int_max(1, type->pipeline_count);
}
