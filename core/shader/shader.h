// A user's shader, as a type of effect.
#pragma once

#include "core/effects/effect.h"
#include "core/shader/parameters/table.h"
#include "core/shader/stage/stage.h"

typedef struct {
    Program *program;
    Digest source;
} PassProgram;

typedef struct {
    EffectType type; // its `data` is this Shader
    ShaderTable table;
    StageInputs inputs;
    Stage vertex, fragment;
    const char *color_output; // of a picture's fragment stage

    Digest digest; // of all that decides its pixels, but for the values of its parameters
    bool is_drawn;
    Arena arena;
    bool is_standard; // a surface shader that writes metallic or roughness

    // A Unity shader has passes, in place of the two stages above.
    const struct UnityShader *unity;
    LIST(PassProgram) programs; // of all its passes
    const char *clock;          // a uniform of theirs that changes with time, or NULL
} Shader;

// The keys that an effect has beside a shader's parameters. Ends with NULL.
extern const char *const shader_own_keys[];

// NULL for a built-in effect.
static inline const Shader *shader_of(const EffectType *type) {
    return type->is_shader ? type->data : NULL;
}

// Whether any stage uses the uniform or the texture with this name.
bool shader_uses(const Shader *shader, const char *name);

// The one among `programs` that was made from this source, or NULL.
Program *shader_find_program(const Shader *shader, Digest source);

// Adds to `programs`. The shader frees it, even if this fails.
bool shader_adopt_program(Shader *shader, Program *program, Digest source, Error *error);
