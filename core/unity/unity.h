// A Unity shader as a type of effect.
#pragma once

#include "core/shader/shader_set.h"
#include "core/unity/build.h"

typedef struct {
    const char *path;
    const Keywords *keywords; // NULL for those that its properties' defaults turn on
    UnityScene scene;
} UnityRequest;

// As shader_set_add.
const Shader *unity_shader_add(ShaderSet *set, const UnityRequest *request, UnityProjects *projects,
                               Sources *sources, Error *error);

// Whether it can be drawn in this role with these settings.
bool unity_shader_check(const Shader *shader, const void *settings, PipelineRole role,
                        Error *error);

// Whether a pass that these settings draw uses the uniform or the texture, or has it in its state.
bool unity_shader_uses(const Shader *shader, const void *settings, const char *name);

// How many passes draw colour with these settings, without those for added lights.
int unity_chosen_passes(const Shader *shader, const void *settings);
