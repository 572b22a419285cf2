// Unity's shaders and materials as effects. Each variant is compiled once.
#pragma once

#include "core/loader/effect.h"

// The effect that a .shader or a .mat file stands for.
const Effect *unity_effect(Loader *loader, const Node *named_at, const char *path);

// `effect` as the variant that an object's "keywords", or its toggles, choose.
const Effect *unity_choose_variant(Loader *loader, const Node *node, const Effect *effect);

// Checks one that will be drawn, and notes what a script would have set.
bool unity_check_use(Loader *loader, const Node *node, const Effect *effect, PipelineRole role);
