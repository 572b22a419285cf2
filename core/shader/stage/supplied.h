// The uniforms whose values the renderer supplies, under Shadertoy's names and glslViewer's.
#pragma once

#include "core/pipeline/context.h"
#include "core/shader/stage/inputs.h"

// Whether a uniform of this name is no parameter.
bool supplied_has(const char *name);

bool supplied_changes_with_time(const char *name);

// For glslViewer's "NAMEResolution": the length of NAME, and else 0.
size_t supplied_texture_name_length(const char *name);

// The words of a variable that is no parameter, whichever type the shader gave it.
void supplied_load(const ShaderVariable *variable, const StageInputs *inputs, const void *settings,
                   const PipelineContext *context, Word *words);
