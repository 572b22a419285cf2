// What built-in variables and textures are worked out from.
#pragma once

#include "core/lighting/lighting.h"
#include "core/unity/draw/unity_shader.h"

// What one run of a stage is told.
typedef struct {
    const PipelineContext *context;
    const Shader *shader;
    const void *settings;
    const UnityPass *pass;
    int lamp;      // an index into the lighting's, or -1 for none
    bool is_added; // it adds one light to what the base pass drew
    bool is_lit;   // see Surface.cginc
} Supply;

// The lamp that a ForwardBase pass draws, which is the brightest directional one; or -1.
int main_lamp(const Lighting *lighting);

// The `index`th of the others.
int added_lamp(const Lighting *lighting, int index);

// The distance at which a lamp's fall-off ends, as unity_WorldToLight has it.
double lamp_reach(const Lamp *lamp);

// Of half the angle of a spot's cone.
double spot_tangent(const Lamp *lamp);

// A uniform's value. A matrix's are row after row.
typedef struct {
    double at[16];
} Numbers;
