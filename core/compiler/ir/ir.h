// The compiler's intermediate form: single assignments of single words, in nested regions.
//
// A region is a list of nodes and one node that ends it. Control flow is made of four nodes:
//
//     BLOCK   in a list. A jump to it from its body goes on after it.
//     LOOP    ends a region. A jump to it from its body runs that again; there is at most one.
//     IF      ends a region with one of two others.
//     JUMP    ends a region, and gives its operands to the results of a BLOCK or LOOP around it.
//
// A node may be used in its own region, and in those within it. A node in no region is a frame
// constant: it is the same for every lane of a frame.
#pragma once

#include "core/compiler/spirv/interface.h"

typedef enum { TYPE_NONE, TYPE_FLOAT, TYPE_INT, TYPE_BOOL } Type;

typedef enum {
#define OPERATION(constant, ...) OP_##constant,
#include "core/compiler/runtime/operations.def"
#undef OPERATION
    OPERATION_COUNT,

    OP_CONSTANT = OPERATION_COUNT, // `number` is its bits; a truth value is 0 or 1
    OP_UNIFORM,                    // `number` is the word's offset
    OP_TEXTURE_SIZE,               // `number` is the texture * SIZE_PARTS + a SizePart
    OP_Y_SIGN,                     // what turns OP_STEP_Y into dFdy
    OP_INPUT,                      // `number` is the word's offset
    OP_RESULT,                     // result `number` of `source`
    OP_TABLE_ITEM,                 // of `table`, at operand 0
    OP_LOOKUP,                     // `number` is its kind; see LookupOperand
    OP_LOAD,                       // from `array`, at operand 0 plus `number`
    OP_STORE,                      // operand 1 into the same
    OP_CLEAR,                      // all of `array`
    OP_CALL,                       // of `target`; its results are the operands of that one's `exit`
    OP_BLOCK,
    OP_LOOP, // its operands are the first values of its results; `number` is about its count, or 0
    OP_IF,
    OP_JUMP,
    OP_FUNCTION, // its results are its parameters
    OP_RETURN,   // ends a function's body; main's operands are the outputs, and whether it discards
} Op;

typedef enum { PART_WIDTH, PART_HEIGHT, PART_LEVELS, SIZE_PARTS } SizePart;

// The places of a look-up's operands. Those that its kind does not have are NULL.
typedef enum {
    OPERAND_AT = 0,
    OPERAND_LEVEL = 3,
    OPERAND_STEP_X = 4,
    OPERAND_STEP_Y = 7,
    OPERAND_OFFSET = 10,
    LOOKUP_OPERANDS = 12,
} LookupOperand;

enum { PLAIN = 1, SCALAR = 2, COMMUTES = 4, LARGE = 8, GROUPED = 16 };

typedef struct {
    const char *name;
    Type result, operands[3];
    int cost;
    unsigned traits;
} Operation;

extern const Operation operations[OPERATION_COUNT];

typedef struct Node Node;
typedef struct Region Region;

typedef struct {
    Node **items;
    int count;
} Nodes;

// Words in memory, for a variable with indices that are not known until it runs.
typedef struct Array {
    int id, words;
    bool global;        // it outlives calls
    Node *stores;       // and clears, linked by `next_use`
    bool live, varying; // set by the analyses
    struct Array *next;
} Array;

// Frame constants that are read by index, as bits.
typedef struct Table {
    Nodes items;
    bool live;
    int slot; // of the first item, in the frame's words
    struct Table *next;
} Table;

struct Node {
    Op op;
    Type type;
    int id; // rises in the order of making
    uint32_t number;
    Nodes operands, results;
    Region *region;
    Node *next;               // in the region, among the frame constants, or among the functions
    Region *body, *otherwise; // `otherwise` is an IF's second region
    union {
        Node *source, *target, *exit; // `exit` is a function's RETURN, or NULL if it never ends
        Array *array;
        Table *table;
    };
    Node *uses, *next_use; // the jumps to a BLOCK or LOOP, or the calls of a function
    bool never_nan;

    // ---- Set by the analyses
    int live;     // how many times it is needed
    bool varying; // may differ between lanes; of a function, that only some lanes may call it
    bool escaped; // of a BLOCK or LOOP: a jump in its body goes to one further out
    bool masked;  // of a BLOCK or LOOP: lanes may reach it at different times
    bool effects; // of a function: it matters even if its results do not
    int depth;    // of a function: the most calls in progress while it runs
    int slot;     // of a frame constant, in the frame's words

    // ---- For the code generator
    int guards;   // of a BLOCK: see codegen/control.c
    bool written; // its code came with that of an earlier node
};

struct Region {
    Node *first, *last, *end;
    Node *owner; // whose body or `otherwise` it is
    int loop_depth;
    int stamp, tally; // for the translator

    // ---- Set by the analyses
    bool repeats; // it holds the jump back to the loop around it
    int64_t cost; // of going through all of it once, calls included
    double runs;  // about how often it runs for one invocation
};

typedef struct {
    Arena arena;
    Node *functions; // each comes before those that it calls, so main is first
    Node *constants; // the frame constants; each comes after its operands
    Array *arrays;
    Table *tables;
    int node_count, array_count;

    // ---- Set by the analyses
    int frame_words, call_depth;
    int array_words;     // with the parameters and results of functions, which are in memory too
    int operation_count; // the live nodes in regions
    double work;         // about how many instructions one invocation runs
    double called_work;  // of those, in look-ups and grouped functions
    bool derivatives, looks_up;
    bool has_uneven_loops; // in which a group waits for its slowest lane
} IrShader;

// NULL for a function's body.
static inline Region *parent_of(const Region *region) {
    return region->owner->region;
}

static inline bool is_frame_constant(const Node *node) {
    return !node->region;
}

static inline Word word_of(const Node *constant) {
    return (Word){.bits = constant->number};
}

static inline bool may_be_true(const Node *truth) {
    return truth->op != OP_CONSTANT || truth->number;
}

// Whether it is an input that goes to outputs as it is, and has no other use. It needs liveness.
bool is_only_passed_on(const IrShader *shader, const Node *node);

// Calls `visit` for each node in the region and in those within it, in order.
typedef void Visitor(Node *node, void *context);
void visit_region(const Region *region, bool only_live, Visitor *visit, void *context);
void visit_shader(const IrShader *shader, bool only_live, Visitor *visit, void *context);

Node *function_of(const Region *region);

// Of the node alone, in instructions.
int node_cost(const Node *node);

// Computes an operation on one lane. Truth values are 0 or 1.
Word operation_evaluate(Op op, const Word operands[3]);
