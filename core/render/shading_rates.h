// Decides where each step of shading a surface runs: on its vertices, once a pixel, or for each
// sample. What is interpolated follows from that.
#pragma once

#include "core/lighting/lighting.h"
#include "core/pass/linked_pipeline.h"
#include "core/render/instance.h"

typedef struct {
    const Instance *instance;
    const void *uniforms;
    unsigned later_inputs; // of the stages that will be added after the effect's
    const Lighting *lighting;
    const Lighting *lamps_only; // the same without what passes have drawn, for vertices
    const Affine *world_to_clip;
} Shading;

typedef struct {
    int count;
    bool flat;
} Varyings;

// Adds lighting and the effect's fragment function to the pipeline's stages.
Varyings add_shading(const Shading *shading, LinkedPipeline *linked);
