// The shaders of one scene: reading each, and turning those that are drawn into machine code.
#pragma once

#include "core/shader/shader.h"
#include "core/shader/text/source.h"

// All zeros is an empty set.
typedef struct {
    LIST(Shader *) shaders;
    ShaderAudio audio;
    bool is_loaded;
} ShaderSet;

// Where a text has no `text`, it is the file at its `path`; where it has neither, there is none.
typedef struct {
    SourceText code, common;
    const char *title;      // what the shader is, in place of its first comment; or NULL
    unsigned cube_channels; // bit i: iChannel<i> is known to be a cube map
} ShaderRequest;

// Runs glslang, and no C compiler. The shader belongs to the set. A failure names the user's file
// and, where there is one, the line. `sources` gains the files that were read, even then.
const Shader *shader_set_add(ShaderSet *set, const ShaderRequest *request, Sources *sources,
                             Error *error);

// One for another front end to fill in.
Shader *shader_set_add_empty(ShaderSet *set, Error *error);

// Says that a material has this type, which need not be a shader.
void shader_set_mark_drawn(ShaderSet *set, const EffectType *type);

// Compiles the drawn ones, the first time that it is called. See program_load for `invocations`.
bool shader_set_load(ShaderSet *set, double invocations, Error *error);

void shader_set_free(ShaderSet *set);
