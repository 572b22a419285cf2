// A user's shader, as a type of effect.
#pragma once

#include "core/effects/effect.h"
#include "core/shader/parameters/table.h"
#include "core/shader/stage/stage.h"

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
} Shader;

// The keys that an effect has beside a shader's parameters. Ends with NULL.
extern const char *const shader_own_keys[];

// NULL for a built-in effect.
static inline const Shader *shader_of(const EffectType *type) {
    return type->is_shader ? type->data : NULL;
}

// Whether either stage uses the uniform or the texture with this name.
static inline bool shader_uses(const Shader *shader, const char *name) {
    return stage_uses(&shader->vertex, name) || stage_uses(&shader->fragment, name);
}
