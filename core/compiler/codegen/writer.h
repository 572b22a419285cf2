// Writes lines of C. A value that varies is one variable for each vector of the group: its name has
// an @, and a line with an @ is written once for each vector, with its number in that place.
//
// Control flow is flat, with gotos, since C compilers limit how deep braces may nest.
#pragma once

#include "core/compiler/ir/ir.h"

enum { MAX_LINE = 768, RUN_LENGTH = 14 };

typedef struct {
    const IrShader *shader;
    int interleave;
    Bytes *text;
    Error *error;
    bool failed;
    const Node *function;
    int names;  // temporaries, masks and labels so far
    int guards; // how many pieces of code that may be skipped or repeated are open
    int resume; // the label where the other lanes go on, once these have jumped under a mask
    int run_length;
    char run[RUN_LENGTH][MAX_LINE];
} Writer;

typedef struct {
    char text[96];
} Text;

// The lanes that run a piece of code.
typedef struct {
    Text name;
    bool partial; // some of the group's active lanes may be missing
} LaneMask;

// ---- writer.c

Text text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
void write_line(Writer *writer, const char *format, ...) __attribute__((format(printf, 2, 3)));

// For operations on vectors. A short run of them is written for one vector, and then for the next:
// that needs far fewer registers, and the CPU still sees enough of each to overlap them.
void write_in_run(Writer *writer, const char *format, ...) __attribute__((format(printf, 2, 3)));

// For a line that needs only scalars, and so may go before the run in hand.
void write_ahead(Writer *writer, const char *format, ...) __attribute__((format(printf, 2, 3)));

const char *type_name(Type type); // as in spread_float
const char *vector_type(Type type);
const char *c_type(const Node *node);

// The variable of a node in a region, or the scalar that a frame constant is.
Text name_of(const Node *node);

// That variable as it is declared: a function's parameter is a field of State.
Text variable_of(const Node *node);

// May first write a line that spreads a scalar.
Text vector_of(Writer *writer, const Node *node);

// As a scalar or a vector, whichever `like` is.
Text value_like(Writer *writer, const Node *node, const Node *like);

// Skips to the label if no lane of the mask is set in any vector.
void skip_if_empty(Writer *writer, Text mask, int label);

// ---- values.c and control.c

// Any node that is not control flow.
void write_value(Writer *writer, const Node *node, LaneMask mask);
void write_region(Writer *writer, const Region *region, LaneMask mask);

// ---- codegen.c

void write_call(Writer *writer, const Node *call, LaneMask mask);
void write_return(Writer *writer, const Node *exit);
