// The ways in which a GLSL shader is drawn.
#pragma once

#include "core/effects/effect.h"
#include "core/simd/isa.h"

typedef struct {
    const char *summary;    // for a shader that begins with no comment
    const ParamTable *keys; // its settings begin with their struct
    void (*describe)(const void *settings, const PipelineTarget *target, Pipeline *pipeline);
} ShaderKind;

ISA_DECLARE(const ShaderKind, picture_shader_kind);
ISA_DECLARE(const ShaderKind, surface_shader_kind);  // lit as lambert
ISA_DECLARE(const ShaderKind, standard_shader_kind); // lit as standard

// The StagePorts of an array of Ports into Fragments.
#define FRAGMENT_PORTS(array)                                                                      \
    ((StagePorts){array, COUNT_OF(array), sizeof(Fragments), sizeof(Floats),                       \
                  offsetof(Fragments, covered), offsetof(Fragments, kept)})
