// Finds what a shader declares outside its functions, without compiling it. Macros are not
// expanded, and both sides of an #if count.
#pragma once

#include "core/shader/text/lexeme.h"
#include "core/shader/text/source.h"

typedef struct {
    Lexeme name;
    size_t line;      // an index into the source's lines
    bool is_function; // a prototype too
    bool is_uniform;
    bool is_conditional; // within an #if
    const char *comment; // the one that follows it on its last line, or NULL
} Declaration;

typedef LIST(Declaration) Declarations;

// Appends them in the source's order.
bool declarations_find(const Source *source, Declarations *found, Error *error);
