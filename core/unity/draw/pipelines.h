// The ways in which a Unity pass is drawn.
#pragma once

#include "core/simd/isa.h"
#include "core/unity/draw/unity_shader.h"

// Each fills in the functions and the inputs of a pipeline whose state is set.
typedef void PassDescribe(const UnityPass *pass, const void *settings, Pipeline *pipeline);
ISA_DECLARE(PassDescribe, describe_program_pass);
ISA_DECLARE(PassDescribe, describe_skybox_pass);
ISA_DECLARE(PassDescribe, describe_surface_pass);
ISA_DECLARE(PassDescribe, describe_bare_pass);

// The pass that a pipeline draws. A background has one pipeline, for the first pass that is chosen.
static inline const UnityPass *pass_of(const PipelineTarget *target, const void *settings) {
    const UnityShader *unity = ((const Shader *)target->effect_data)->unity;
    for (int i = 0; target->role == ROLE_BACKGROUND && i < unity->pass_count; i++)
        if (pass_is_chosen(&unity->passes[i], settings))
            return &unity->passes[i];
    return &unity->passes[target->index];
}
