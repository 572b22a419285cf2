// One uniform that the user may set, and the row that describes it.
#pragma once

#include "core/compiler/spirv/interface.h"
#include "core/params/param.h"
#include "core/shader/parameters/annotation.h"
#include "core/texture/texture.h"

// It is a variable, or else a texture.
typedef struct {
    const char *name; // as in ShaderVariable
    const ShaderVariable *variable;
    TextureShape shape;
    Annotation annotation;
    const char *default_json; // in place of the initialiser, or NULL
    const char *place;        // "file:line", for messages
    size_t offset;            // of its value in the settings, once it is in a table
    bool is_fixed;            // it cannot be animated
} Uniform;

// Fills in all but the row's name and offset, and gives the size of its field. Arrays, matrices and
// vectors of truth values become lists. `decodes` says that colours follow the scene's colour
// space.
bool uniform_describe(const Uniform *uniform, bool decodes, Param *row, size_t *size, Arena *arena,
                      Error *error);

// One number of a variable's value in the settings, by the index of its word.
double uniform_number(const Uniform *uniform, const void *settings, int index);

// Converts a variable's value in the settings to its words.
void uniform_load(const Uniform *uniform, const void *settings, Word *words);

// The nearest value of the type; an integer is rounded down.
Word word_from_number(double number, ScalarType type);

// Makes `row` a list or an object of these rows, whose default is made of theirs.
bool uniform_group(Param *row, const ParamTable *members, bool is_list, Arena *arena, Error *error);
