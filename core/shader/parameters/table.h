// A shader's uniforms as a parameter table, and where each one's value lies in the settings.
#pragma once

#include "core/shader/parameters/uniform.h"

typedef struct {
    ParamTable all; // the uniforms, then our own keys; a uniform named as one is "uniforms.NAME"
    ParamTable uniforms; // the uniforms alone, by their own names, in the same struct
} ShaderTable;

// The settings begin with the struct of `own`. `reserved`, which ends with NULL, lists keys of ours
// that have no row. Parts of one struct or array must follow each other in `uniforms`.
bool shader_table_build(ShaderTable *table, const ParamTable *own, const char *const *reserved,
                        Uniform *uniforms, size_t count, bool decodes, Arena *arena, Error *error);

// Whether a uniform of this name can be set only under "uniforms".
bool shader_table_is_key(const ShaderTable *table, const char *name);
