// From a CGPROGRAM block to translated programs:
//
//     lines ─ preprocess ─ outline ─ complete a surface shader ─ rewrite each stage ─ SPIR-V
#pragma once

#include "core/shader/shader.h"
#include "core/unity/hlsl/pragmas.h"
#include "core/unity/shaderlab/shaderlab.h"

// A block with all that it includes. Begin with {.source = {arena, files}}.
typedef struct {
    Source source;
    Pragmas pragmas;
    size_t frame_start; // the first line of Surface.cginc, or else the number of lines
} HlslCode;

// Runs no tool. Free it after a failure too.
bool hlsl_read(HlslCode *code, const ShaderLab *lab, const LabCode *block, Error *error);
void hlsl_free(HlslCode *code);

// Whether the user's own lines have any of these names. The list ends with NULL.
bool hlsl_mentions(const HlslCode *code, const char *const *names);

typedef struct {
    Stage vertex, fragment; // a surface shader may have no vertex stage
    bool asks_for_fog;      // it has UNITY_APPLY_FOG
} HlslStages;

// Compiles with these macros defined as 1. The shader gains the programs, and their digests.
bool hlsl_compile(const HlslCode *code, const Names *macros, Shader *shader, HlslStages *stages,
                  Error *error);
