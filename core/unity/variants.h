// Compiles a pass's program for the kinds of light that it will draw.
#pragma once

#include "core/unity/build.h"

typedef enum {
    MODE_OTHER,
    MODE_ALWAYS,
    MODE_FORWARD_BASE,
    MODE_FORWARD_ADD,
    MODE_SHADOW_CASTER
} LightMode;

// How many of the scene's lights there are beside the main one.
int added_light_count(const UnityScene *scene);

// Fills in the pass's kind, options and variants, and notes the keywords that it declares. Unless
// `is_needed`, nothing is compiled.
bool variants_compile(Build *build, const ShaderLab *lab, const LabPass *written, LightMode mode,
                      bool is_needed, UnityPass *pass);
