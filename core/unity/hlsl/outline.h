// A program's declarations outside its functions, and which of them an entry point needs.
#pragma once

#include "core/base/names.h"
#include "core/unity/hlsl/tokens.h"

typedef enum { ITEM_VARIABLE, ITEM_FUNCTION, ITEM_TYPE } ItemKind;

// One declaration. A statement that declares several variables gives one for each.
typedef struct {
    ItemKind kind;
    TokenSpan tokens;
    int name_at; // the indices of its name and,
    int body_at; // for a function or a struct, of its opening brace; else the count of its tokens
    int earlier; // the item before it with the same name, or -1
    bool is_needed;
} Item;

// Begin with {.arena, .error}.
typedef struct {
    Arena *arena;
    Error *error;
    LIST(Item) items;
    Names names;
    LIST(int) latest; // by the numbers of the names: the last item that has it
} Outline;

// Our include files declare more than Unity's do, so where the user declares the same thing as
// they, both are allowed: a uniform is kept once, and anything else of ours gets another name.
bool outline_read(Outline *outline, const Tokens *tokens);
void outline_free(Outline *outline);

static inline const char *item_name(const Item *item) {
    return span_text(item->tokens, item->name_at);
}

// The last of this name and kind, with a body if it is a function; or NULL.
Item *outline_find(const Outline *outline, const char *name, ItemKind kind);

// The function with this name, unless there is none or it is overloaded.
const Item *outline_find_only(const Outline *outline, const char *name);

// Sets `is_needed` on the item and on all that it leads to.
bool outline_need(Outline *outline, Item *root);
void outline_need_nothing(Outline *outline);

// Whether a variable is a uniform that holds numbers.
bool item_is_plain_uniform(const Item *item);

// ---- Parameters and members

typedef struct {
    const char *type, *name;
    const char *semantic; // or ""
    TokenSpan declarator; // its name, and any [length]
    bool is_output;
} Field;

enum { MAX_FIELDS = 64 };

// A function's parameters or a struct's members. Returns how many there are, at most MAX_FIELDS.
int item_fields(const Item *item, Field fields[MAX_FIELDS]);
