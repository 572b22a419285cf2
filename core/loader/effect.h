// An effect while it is being read.
#pragma once

#include "core/loader/builder.h"
#include "core/shader/shadertoy.h"

typedef struct Effect {
    const EffectType *type;
    Builder builder; // of the type's settings
    const char *place;
    int depth; // how many others it extends

    // These are for shaders.
    const char *common; // the file that was put before its own, or NULL
    const struct Effect *buffers[MAX_BUFFERS];
    const char *missing[SHADERTOY_CHANNELS]; // the texture that Shadertoy's JSON names in vain
    const struct UnityMaterialUse *unity_material;
} Effect;

// A copy of `base`, or without one the type's defaults. `node` may be NULL.
Effect *effect_create(Loader *loader, const Node *node, const EffectType *type, const Effect *base);

// One of its buffers, which shares each number that the scene gives the effect and not the buffer.
const Effect *effect_buffer(Loader *loader, const Effect *effect, int index);
