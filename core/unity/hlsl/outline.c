#include "core/unity/hlsl/outline.h"

#include <stdlib.h>

#include "core/math/vector.h"
#include "core/unity/hlsl/includes.h"

enum { MAX_OVERLOADS = 256 };

// ---- Declarators

// The name is the last word before whatever may follow one.
static int find_name(TokenSpan tokens, int from) {
    return span_find(tokens, from, "( [ = : , ; { )") - 1;
}

// Where the declarator that begins at `from` ends: at a comma, or at the end of its list.
static int declarator_end(TokenSpan tokens, int from) {
    return span_find(tokens, from, ", ; ) }");
}

int item_fields(const Item *item, Field fields[MAX_FIELDS]) {
    const TokenSpan tokens = item->tokens;
    const char *type = "";
    int count = 0;
    for (int at = item->kind == ITEM_FUNCTION ? item->name_at + 2 : item->body_at + 1, end;
         at < tokens.count && count < MAX_FIELDS; at = end + 1) {
        const int name = find_name(tokens, at);
        end = declarator_end(tokens, at);
        if (name >= at && name < end) {
            const int colon = span_find((TokenSpan){tokens.items, end}, name, ": =");
            type = name > at ? span_text(tokens, name - 1) : type;
            fields[count++] =
                (Field){type,
                        span_text(tokens, name),
                        span_is(tokens, colon, ":") ? span_text(tokens, colon + 1) : "",
                        {tokens.items + name, colon - name},
                        span_find((TokenSpan){tokens.items, name}, at, "out inout") < name};
        }
        if (span_is_any(tokens, end, ") }"))
            break;
    }
    return count;
}

bool item_is_plain_uniform(const Item *item) {
    if (item->kind != ITEM_VARIABLE)
        return false;
    const bool has_initialiser = span_find(item->tokens, 0, "=") < item->tokens.count;
    for (int i = 0; i < item->name_at; i++) {
        const char *word = span_text(item->tokens, i);
        if (span_is_any(item->tokens, i, "static groupshared") || strcasestr(word, "sampler") ||
            strcasestr(word, "texture") || strstr(word, "Buffer") ||
            (has_initialiser && span_is(item->tokens, i, "const")))
            return false;
    }
    return true;
}

// ---- Splitting the program

// Its tokens are `head`, then `tail`, and then a semicolon if it is a variable.
static bool add_item(Outline *outline, Item item, TokenSpan head, TokenSpan tail) {
    const int count = head.count + tail.count + (item.kind == ITEM_VARIABLE);
    Token *tokens = arena_new(outline->arena, count, sizeof *tokens, outline->error);
    if (!tokens)
        return false;
    memcpy(tokens, head.items, head.count * sizeof *tokens);
    memcpy(tokens + head.count, tail.items, tail.count * sizeof *tokens);
    if (item.kind == ITEM_VARIABLE)
        tokens[count - 1] = (Token){";", LEXEME_SYMBOL, tokens[count - 2].origin};
    item.tokens = (TokenSpan){tokens, count};
    item.body_at = item.kind == ITEM_VARIABLE ? count : span_find(item.tokens, 0, "{");
    return list_append(&outline->items, item, outline->error);
}

static bool add_variables(Outline *outline, TokenSpan statement, int name) {
    enum { LONGEST_TYPE = 16 };
    if (name > LONGEST_TYPE)
        return token_fail(outline->error, statement.items,
                          "a ';' is missing, or a macro is unknown");
    const TokenSpan type = {statement.items, name};
    for (int end; name < statement.count; name = end + 1) {
        end = span_find(statement, name, ", ;");
        if (end > name && !add_item(outline, (Item){ITEM_VARIABLE, .name_at = type.count}, type,
                                    (TokenSpan){statement.items + name, end - name}))
            return false;
    }
    return true;
}

// Adds what `rest` begins with, and returns how many tokens that is, or 0 on failure.
static int add_statement(Outline *outline, TokenSpan rest) {
    int start = 0;
    while (span_is(rest, start, "[")) // an attribute
        start = span_find(rest, start + 1, "]") + 1;
    const bool is_type = span_is_any(rest, start, "struct typedef");
    const int name = span_is(rest, start, "struct") ? start + 1 : find_name(rest, start);
    const bool is_function = !is_type && span_is(rest, name + 1, "(");
    if (name <= start || !span_is_name(rest, name)) {
        const int at = int_min(int_max(name, start), rest.count - 1);
        return token_fail(outline->error, &rest.items[at],
                          "'%.100s' is not declared, or does not belong outside a function",
                          span_text(rest, at));
    }
    int end = span_find(rest, name, is_function ? "{ ;" : ";");
    if (span_is(rest, end, "{"))
        end = span_find(rest, end + 1, "}");
    if (end >= rest.count)
        return token_fail(outline->error, &rest.items[name],
                          "the declaration of '%.100s' never ends", span_text(rest, name));
    const TokenSpan statement = {rest.items, end + 1};
    const bool ok =
        is_type || is_function
            ? add_item(outline, (Item){is_type ? ITEM_TYPE : ITEM_FUNCTION, .name_at = name},
                       statement, (TokenSpan){rest.items, 0})
            : add_variables(outline, statement, name);
    return ok ? statement.count : 0;
}

// The members of a cbuffer are uniforms like any other.
static bool split(Outline *outline, TokenSpan rest) {
    bool in_buffer = false;
    while (rest.count > 0) {
        int taken = 1;
        if (span_is(rest, 0, "cbuffer")) {
            taken = int_min(span_find(rest, 0, "{") + 1, rest.count);
            in_buffer = true;
        } else if (in_buffer && span_is(rest, 0, "}")) {
            in_buffer = false;
        } else if (!span_is(rest, 0, ";") && !(taken = add_statement(outline, rest))) {
            return false;
        }
        rest = (TokenSpan){rest.items + taken, rest.count - taken};
    }
    return true;
}

// ---- What is declared twice

static bool is_ours(const Item *item) {
    return file_is_built_in(item->tokens.items[item->name_at].origin->file);
}

static bool has_body(const Item *item) {
    return item->body_at < item->tokens.count;
}

// Two items of one name.
static bool clash(const Item *a, const Item *b) {
    if (a->kind != ITEM_FUNCTION || b->kind != ITEM_FUNCTION)
        return true;
    Field first[MAX_FIELDS], second[MAX_FIELDS];
    const int count = item_fields(a, first);
    bool same = has_body(a) && has_body(b) && count == item_fields(b, second);
    for (int i = 0; same && i < count; i++)
        same = strcmp(first[i].type, second[i].type) == 0;
    return same;
}

static bool rename_ours(Outline *outline, const char *name) {
    const char *renamed =
        arena_format(outline->arena, outline->error, RESERVED_PREFIX "our_%s", name);
    for (size_t i = 0; renamed && i < outline->items.count; i++) {
        const TokenSpan tokens = outline->items.items[i].tokens;
        for (int k = is_ours(&outline->items.items[i]) ? 0 : tokens.count; k < tokens.count; k++)
            if (span_is(tokens, k, name) && !span_is(tokens, k - 1, "."))
                tokens.items[k].text = renamed;
    }
    return renamed != NULL;
}

static bool yield_to_user(Outline *outline) {
    const Item *first = outline->items.items, *end = first + outline->items.count;
    for (const Item *ours = first; ours < end; ours++)
        for (const Item *theirs = is_ours(ours) ? first : end; theirs < end; theirs++)
            if (strcmp(item_name(ours), item_name(theirs)) == 0 && !is_ours(theirs) &&
                !(item_is_plain_uniform(ours) && item_is_plain_uniform(theirs)) &&
                clash(ours, theirs) && !rename_ours(outline, item_name(theirs)))
                return false;
    return true;
}

// half and fixed are float here, so overloads that differ only in those are the same function.
static bool is_repetition(const Item *earlier, const Item *item) {
    return earlier->kind == item->kind &&
           (item->kind == ITEM_FUNCTION
                ? clash(earlier, item)
                : item_is_plain_uniform(earlier) && item_is_plain_uniform(item));
}

static bool index_names(Outline *outline) {
    size_t kept = 0;
    for (size_t i = 0; i < outline->items.count; i++) {
        Item item = outline->items.items[i];
        int number, overloads = 0;
        if (!names_add(&outline->names, item_name(&item), &number, outline->error) ||
            ((size_t)number == outline->latest.count &&
             !list_append(&outline->latest, -1, outline->error)))
            return false;
        int other = item.earlier = outline->latest.items[number];
        for (; other >= 0 && !is_repetition(&outline->items.items[other], &item); overloads++)
            other = outline->items.items[other].earlier;
        if (overloads >= MAX_OVERLOADS)
            return token_fail(outline->error, item.tokens.items,
                              "'%.100s' is declared over %d times", item_name(&item),
                              MAX_OVERLOADS);
        if (other < 0) {
            outline->latest.items[number] = (int)kept;
            outline->items.items[kept++] = item;
        }
    }
    outline->items.count = kept;
    return true;
}

bool outline_read(Outline *outline, const Tokens *tokens) {
    return split(outline, (TokenSpan){tokens->items, (int)tokens->count}) &&
           (outline->items.count == 0 || (yield_to_user(outline) && index_names(outline)));
}

void outline_free(Outline *outline) {
    free(outline->items.items);
    free(outline->latest.items);
    names_free(&outline->names);
    *outline = (Outline){.arena = outline->arena, .error = outline->error};
}

// ---- What is needed

static int latest_named(const Outline *outline, const char *name) {
    const int number = names_find(&outline->names, name);
    return number < 0 ? -1 : outline->latest.items[number];
}

Item *outline_find(const Outline *outline, const char *name, ItemKind kind) {
    for (int i = latest_named(outline, name); i >= 0; i = outline->items.items[i].earlier) {
        Item *item = &outline->items.items[i];
        if (item->kind == kind && (kind != ITEM_FUNCTION || has_body(item)))
            return item;
    }
    return NULL;
}

const Item *outline_find_only(const Outline *outline, const char *name) {
    const Item *found = outline_find(outline, name, ITEM_FUNCTION);
    for (int i = found ? found->earlier : -1; i >= 0; i = outline->items.items[i].earlier)
        if (has_body(&outline->items.items[i]))
            return NULL;
    return found;
}

bool outline_need(Outline *outline, Item *root) {
    LIST(const Item *) waiting = {0};
    bool ok = root->is_needed || list_append(&waiting, root, outline->error);
    root->is_needed = true;
    while (ok && waiting.count > 0) {
        const Item *user = waiting.items[--waiting.count];
        for (int k = 0; k < user->tokens.count; k++) {
            const bool refers = k != user->name_at && span_is_name(user->tokens, k) &&
                                !span_is(user->tokens, k - 1, ".");
            for (int i = refers ? latest_named(outline, span_text(user->tokens, k)) : -1;
                 ok && i >= 0; i = outline->items.items[i].earlier) {
                Item *item = &outline->items.items[i];
                ok = item->is_needed || list_append(&waiting, item, outline->error);
                item->is_needed = true;
            }
        }
    }
    free(waiting.items);
    return ok;
}

void outline_need_nothing(Outline *outline) {
    for (size_t i = 0; i < outline->items.count; i++)
        outline->items.items[i].is_needed = false;
}
