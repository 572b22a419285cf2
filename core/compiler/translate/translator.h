// The translator walks a module as if running it, but with nodes in place of numbers. Vectors,
// matrices and structs fall apart into words, variables become the nodes that they hold at each
// point, and what is constant folds away on the spot, branches included.
#pragma once

#include "core/compiler/ir/builder.h"
#include "core/compiler/spirv/module.h"
#include "core/compiler/translate/source.h"

// A SPIR-V variable, a pointer parameter, a phi or a function's result. GLSL has no recursion, so
// each exists once at a time.
typedef struct {
    const SpirvType *type;
    bool global;
    bool indexed;                   // as an array, by something that is not a constant
    bool written;                   // by anything
    bool computed;                  // written other than whole with a constant
    bool transient;                 // each read follows a store in the same SPIR-V block
    const Instruction *replaced_in; // the block of the last such store, during the survey
    int slot;     // while it exists: its place in Translator.slots. Globals keep theirs.
    Array *array; // if it lives in memory
} Variable;

// Words of a variable, from `offset` plus `index` on. The index is NULL, or a multiple of `step`
// from 0 to `reach`.
typedef struct {
    Variable *variable;
    const SpirvType *type;
    int offset;
    Node *index;
    int step, reach;
} Pointer;

enum { GLOBAL_USED = 1, GLOBAL_WRITTEN = 2 };

// What is known of a function, with all that it calls, before it is translated.
typedef struct {
    const Instruction *begin, *end; // OpFunction and OpFunctionEnd
    int parameter_count;            // the instructions after `begin`
    Variable result;
    int block_count, call_sites;
    int instance_count;               // but for those that folded away
    int64_t folded_cost, placed_cost; // in those instances
    enum { UNSURVEYED, SURVEYING, SURVEYED } survey;
    int64_t size;     // about how many instructions it becomes
    uint8_t *globals; // for each global's slot
    bool discards;
    Nodes agreed; // for each input, the frame constant that every call so far gave, or NULL
} Function;

// What an id stands for.
typedef struct {
    Nodes words;
    Pointer pointer;
    Variable *variable;
    Function *function;
} Meaning;

// The words that each variable holds. A list never changes: a store makes a new one.
typedef Node **const *State;

// One way of reaching a label.
typedef struct Edge {
    Region *region;
    State state; // NULL if it is still the current one
    struct Edge *next;
} Edge;

// A place ahead, where paths will meet.
typedef struct Label {
    SpirvId block; // 0 for the end of a function
    Region *region;
    int slot_count, node_count, branch_count; // when it was opened
    Edge *edges;
    int edge_count;
    struct Label *outer;
} Label;

typedef struct {
    Builder builder;
    const Module *module;
    bool has_quads; // derivatives mean something
    int texture_count;
    Meaning *meanings;

    Node ***slots; // a stack: the globals, then the variables of each function in progress
    Variable **slot_variables;
    int slot_count, global_count;
    Variable discarded; // a global, which is false wherever lanes go on running

    Function *function; // in progress
    Label *labels;      // innermost first
    int nesting, stamp;
    int branch_count; // IFs and LOOPs so far
    int unrolling;    // the product of the counts of the loops that are being unrolled
} Translator;

static inline Meaning *meaning(const Translator *t, SpirvId id) {
    return &t->meanings[checked_id(t->module, id)];
}

// ---- values.c

Type type_of_word(const SpirvType *type, int word);
Nodes zeros_of(Translator *t, const SpirvType *type);
Nodes constants_of(Translator *t, const SpirvType *type, const Word *words);
Nodes value_of(Translator *t, SpirvId id);

// The value must have this many words.
Node **words_of(Translator *t, SpirvId id, int count);

// The words must fit the instruction's type.
void define_value(Translator *t, const Instruction *instruction, Nodes words);
void check_type(Translator *t, const SpirvType *type, Nodes words);

// ---- survey.c

// Finds the variables and functions, and gives the globals their slots.
void survey_module(Translator *t);
Function *function_named(Translator *t, SpirvId id);
bool is_inlined(const Function *function);
int64_t size_of_range(Translator *t, const Instruction *begin, const Instruction *end);

// For each slot, NULL or a flag for each word that the instructions may write.
bool **written_in_range(Translator *t, const Instruction *begin, const Instruction *end);

// ---- variables.c

// Gives it a slot, and the value zero.
void push_variable(Translator *t, Variable *variable);
Pointer pointer_to(Variable *variable);
Pointer pointer_of(Translator *t, SpirvId id);
Pointer pointer_enter(Translator *t, Pointer pointer, Node *index);
Nodes load_words(Translator *t, Pointer pointer);
void store_words(Translator *t, Pointer pointer, Nodes words);

// The same for words that are not in a variable.
Nodes pick_words(Builder *builder, Nodes all, Pointer pointer);
Nodes replace_words(Builder *builder, Nodes all, Pointer pointer, Nodes words);

void set_discarded(Translator *t, bool discarded);
State save_state(Translator *t, int slot_count);
void restore_state(Translator *t, State state, int slot_count);

// ---- labels.c

void label_open(Translator *t, Label *label, SpirvId block);

// Among those of the function in progress; NULL if there is none.
Label *label_for(const Translator *t, SpirvId block);

// Ends the current path.
void label_reach(Translator *t, Label *label);

// Joins the paths and goes on from there; false if there are none. With `in_place`, that is in the
// region where the label was opened.
bool label_close(Translator *t, Label *label, bool in_place);

// Ends the current region with an IF, which it returns.
Node *begin_branch(Translator *t, Node *condition);

// ---- control.c

// The first instruction after the block's label, and the one that ends it.
const Instruction *block_begin(Translator *t, SpirvId block);
const Instruction *block_end(Translator *t, SpirvId block);

// Each goes on until every path has reached a label. The second takes the first block as a plain
// one, even if it has a label or begins a loop.
void translate_from(Translator *t, SpirvId block);
void translate_block_onward(Translator *t, SpirvId block);

// Ends the current path, for the lanes in which the condition holds.
void return_if(Translator *t, Node *condition);
void change_nesting(Translator *t, int change);

// ---- loops.c

void translate_loop(Translator *t, SpirvId header);

// ---- calls.c

// Runs the function's body in the current region. Its parameters have been given their values.
void translate_body(Translator *t, Function *function, bool in_place);
void translate_call(Translator *t, const Instruction *call);

// A new function of the shader, whose body becomes the current region.
Node *begin_function(Translator *t, int parameter_count);
void end_function(Translator *t, Node *function, Nodes results);

// ---- instructions.c, glsl.c and textures.c

void translate_instruction(Translator *t, const Instruction *instruction);

// Applies a formula to each word of the operands from `first` on; a scalar serves for every word.
typedef Node *Formula(Builder *builder, uint32_t which, Node *const operands[]);
Nodes translate_each_word(Translator *t, const Instruction *instruction, int first,
                          Formula *formula, uint32_t which);
Nodes single_word(Translator *t, Node *word);
Nodes translate_glsl(Translator *t, const Instruction *instruction);
Nodes translate_texture(Translator *t, const Instruction *instruction);
_Noreturn void fail_unsupported(Translator *t, const Instruction *instruction);
