#include "core/unity/hlsl/traps.h"

#include <stdlib.h>

#include "core/compiler/spirv/module.h"
#include "core/math/vector.h"
#include "core/params/param.h"

enum { MAX_OPEN_EXPRESSIONS = 64 };

typedef struct {
    const Outline *outline;
    const Item *item;
    int at; // the token being corrected
    Tokens *out;
    int first; // of this item's, in `out`
    Names *assigned;
    int depth; // of brackets
    bool in_template;

    // The right sides that have been given an opening bracket, and not yet its partner.
    struct {
        int depth, questions;
    } open[MAX_OPEN_EXPRESSIONS];
    int open_count;

    // For the call at each depth of brackets, bit i: the ith parameter from here is a plain float.
    uint64_t scalars[MAX_OPEN_EXPRESSIONS];
} Corrector;

static const Token *current(const Corrector *c) {
    return &c->item->tokens.items[c->at];
}

static TokenSpan written(const Corrector *c) {
    return (TokenSpan){c->out->items + c->first, (int)c->out->count - c->first};
}

static bool write_text(Corrector *c, const char *text) {
    return tokens_add_text(c->out, text, current(c)->origin, c->outline->arena, c->outline->error);
}

static bool write_current(Corrector *c) {
    return tokens_add(c->out, current(c), 1, c->outline->error);
}

// Writes the tokens from `start` up to `end` once more.
static bool write_again(Corrector *c, int start, int end) {
    for (int i = start; i < end; i++) {
        const Token token = written(c).items[i];
        if (!tokens_add(c->out, &token, 1, c->outline->error))
            return false;
    }
    return true;
}

// Where the expression such as a.b[i].c or f(x) begins that ends just before `end`.
static int operand_start(TokenSpan tokens, int end) {
    for (int at = end - 1; at >= 0; at--) {
        const char last = *span_text(tokens, at);
        for (int depth = bracket_step(span_text(tokens, at)); depth < 0 && at > 0;)
            depth += bracket_step(span_text(tokens, --at));
        const bool is_call = last == ')' && span_is_name(tokens, at - 1) &&
                             !span_is_any(tokens, at - 1, "if else for while do return switch");
        if (last == ']' || is_call)
            continue;
        if (!span_is(tokens, at - 1, "."))
            return at;
        at--;
    }
    return 0;
}

// ---- Right sides

static bool open_expression(Corrector *c) {
    if (c->open_count == MAX_OPEN_EXPRESSIONS)
        return token_fail(c->outline->error, current(c), "over %d assignments and calls are nested",
                          MAX_OPEN_EXPRESSIONS);
    c->open[c->open_count].depth = c->depth;
    c->open[c->open_count++].questions = 0;
    return write_text(c, "(");
}

static bool close_expressions(Corrector *c) {
    const TokenSpan tokens = c->item->tokens;
    while (c->open_count > 0 && c->open[c->open_count - 1].depth == c->depth) {
        int *questions = &c->open[c->open_count - 1].questions;
        *questions += span_is(tokens, c->at, "?") - span_is(tokens, c->at, ":");
        if (*questions >= 0 && !span_is_any(tokens, c->at, "; , ) ] }"))
            break;
        c->open_count--;
        if (!write_text(c, ")"))
            return false;
    }
    return true;
}

// ---- Assignments

static bool note_assigned(Corrector *c, TokenSpan tokens, int at) {
    int number;
    return !span_is_name(tokens, at) ||
           names_add(c->assigned, span_text(tokens, at), &number, c->outline->error);
}

static bool note_assignment(Corrector *c) {
    const TokenSpan tokens = c->item->tokens, before = written(c);
    const bool steps = span_is_any(tokens, c->at, "++ --");
    if (!steps && !span_is_any(tokens, c->at, "= += -= *= /= %= &= |= ^= <<= >>="))
        return true;
    return note_assigned(c, before, operand_start(before, before.count)) &&
           (!steps || note_assigned(c, tokens, c->at + 1));
}

static bool expand_assignment(Corrector *c) {
    const TokenSpan before = written(c);
    const int start = operand_start(before, before.count);
    for (int i = start; i < before.count; i++)
        if (span_is_any(before, i, "++ -- =") ||
            (span_is(before, i + 1, "(") &&
             outline_find(c->outline, span_text(before, i), ITEM_FUNCTION)))
            return token_fail(c->outline->error, current(c),
                              "'%s' is not supported where its left side has %.100s in it; work "
                              "the index out in a statement of its own",
                              current(c)->text, span_text(before, i));
    return write_text(c, "=") && write_again(c, start, before.count) &&
           write_text(c, (char[]){*current(c)->text, 0}) && open_expression(c);
}

static bool convert_default(Corrector *c) {
    const TokenSpan before = written(c);
    const int type = before.count - 2;
    if (!span_is_name(before, type) || !span_is_name(before, type + 1))
        return write_current(c);
    return write_text(c, "= (") && write_again(c, type, type + 1) && write_text(c, ")") &&
           open_expression(c);
}

// ---- Arguments

static uint64_t scalar_parameters(const Item *function) {
    Field fields[MAX_FIELDS];
    uint64_t scalars = 0;
    for (int i = function ? item_fields(function, fields) : 0; i-- > 0;)
        scalars = scalars << 1 | (strcmp(fields[i].type, "float") == 0 && !fields[i].is_output &&
                                  fields[i].declarator.count == 1);
    return scalars;
}

// After an opening bracket or a comma has been written.
static bool convert_argument(Corrector *c) {
    const TokenSpan tokens = c->item->tokens;
    if (c->depth < 0 || c->depth >= MAX_OPEN_EXPRESSIONS)
        return true;
    uint64_t *scalars = &c->scalars[c->depth];
    const bool is_call =
        span_is(tokens, c->at, "(") && c->at > c->item->body_at && !span_is(tokens, c->at - 2, ".");
    *scalars = span_is(tokens, c->at, ",") ? *scalars >> 1
               : is_call
                   ? scalar_parameters(outline_find_only(c->outline, span_text(tokens, c->at - 1)))
                   : 0;
    return !(*scalars & 1) || span_is(tokens, c->at + 1, ")") ||
           (write_text(c, "(float)") && open_expression(c));
}

// ---- Matrix swizzles

// Reads "_m01_m23" or "_12_34". Returns how many elements it names, or 0 if it is no such swizzle.
static int read_swizzle(const char *text, int rows[4], int columns[4]) {
    int count = 0;
    for (; *text == '_' && count < 4; count++) {
        const char lowest = text[1] == 'm' ? '0' : '1';
        text += text[1] == 'm' ? 2 : 1;
        if (text[0] < lowest || text[0] > lowest + 3 || text[1] < lowest || text[1] > lowest + 3)
            return 0;
        rows[count] = text[0] - lowest;
        columns[count] = text[1] - lowest;
        text += 2;
    }
    return *text ? 0 : count;
}

// The matrix and a dot have been written. A plain assignment to the swizzle works as it is.
static bool expand_swizzle(Corrector *c) {
    int rows[4], columns[4];
    const int count = read_swizzle(current(c)->text, rows, columns);
    if (count < 2 || span_is(c->item->tokens, c->at + 1, "="))
        return write_current(c);
    if (span_is_any(c->item->tokens, c->at + 1, "+= -= *= /= %= ++ --"))
        return token_fail(c->outline->error, current(c),
                          "'%s' on a matrix swizzle is not supported; assign to it with =",
                          span_text(c->item->tokens, c->at + 1));
    const int end = written(c).count - 1, start = operand_start(written(c), end);
    c->out->count--;
    bool ok = write_text(c, (char[]){'f', 'l', 'o', 'a', 't', (char)('0' + count), '(', 0});
    for (int i = 0; ok && i < count; i++) {
        Phrase indices = {""};
        phrase_add(&indices, "[%d][%d]%c", rows[i], columns[i], i + 1 < count ? ',' : ')');
        ok = write_again(c, start, end) && write_text(c, indices.text);
    }
    const TokenSpan all = written(c);
    memmove(all.items + start, all.items + end, (all.count - end) * sizeof(Token));
    c->out->count -= end - start;
    return ok;
}

// ---- Constants, matrices and loops

#define FLOAT_ZERO "(float)" RESERVED_PREFIX "zero"

static bool is_matrix_type(TokenSpan tokens, int at) {
    const char *text = span_text(tokens, at);
    return strlen(text) == strlen("float2x2") && strncmp(text, "float", strlen("float")) == 0 &&
           text[6] == 'x';
}

// Outside a function, one whose value is no longer a constant would be taken for a uniform.
static bool correct_const(Corrector *c) {
    const TokenSpan tokens = c->item->tokens;
    const bool before_static = span_is(tokens, c->at + 1, "static");
    if (item_is_plain_uniform(c->item))
        return write_current(c);
    return (c->item->kind != ITEM_VARIABLE || before_static ||
            span_is(tokens, c->at - 1, "static") || span_find(tokens, 0, "=") == tokens.count ||
            write_text(c, "static")) &&
           (is_matrix_type(tokens, c->at + 1 + before_static) || write_current(c));
}

static bool follows_matrix_cast(TokenSpan tokens, int at) {
    return span_is(tokens, at - 1, ")") && is_matrix_type(tokens, at - 2) &&
           span_is(tokens, at - 3, "(");
}

// In Unity, a loop's counter lives on after it. Where the next loop starts it again, that one may
// as well declare its own.
static bool redeclare_counter(Corrector *c) {
    enum { REACH = 4096 }; // tokens
    const char *name = span_text(c->item->tokens, c->at + 1);
    if (!span_is(c->item->tokens, c->at + 2, "=") || outline_find(c->outline, name, ITEM_VARIABLE))
        return true;
    const int count = int_min(c->at, REACH);
    const TokenSpan before = {c->item->tokens.items + c->at - count, count};
    int at = count;
    while (at > 0 && !(span_is(before, at, name) && span_is_any(before, at - 1, "int uint float")))
        at--;
    const int body = span_find(before, at, ")") + 1;
    const int end = span_is(before, body, "{") ? span_find(before, body + 1, "}")
                                               : span_find(before, body, ";");
    const bool loop_has_ended = span_is(before, at - 3, "for") && end < count;
    return !loop_has_ended || write_text(c, span_text(before, at - 1));
}

// After an opening bracket or a comma has been written.
static bool mark_argument(Corrector *c) {
    const TokenSpan tokens = c->item->tokens;
    if (!span_is(tokens, c->at, "("))
        return true;
    if (is_matrix_type(tokens, c->at - 1) || follows_matrix_cast(tokens, c->at))
        return write_text(c, FLOAT_ZERO "+");
    if (span_is(tokens, c->at - 1, "switch"))
        return write_text(c, "(int)") && open_expression(c);
    if (span_is(tokens, c->at - 1, "for"))
        return redeclare_counter(c);
    const bool is_call = c->at != c->item->name_at + 1 && span_is(tokens, c->at - 1, "mul");
    return !is_call || (write_text(c, RESERVED_PREFIX "one *") && open_expression(c));
}

// ---- One token

static bool correct_comparison(Corrector *c) {
    const char *before = span_text(c->item->tokens, c->at - 1);
    const bool opens = span_is(c->item->tokens, c->at, "<") &&
                       (strncmp(before, "Texture", strlen("Texture")) == 0 ||
                        span_is_any(c->item->tokens, c->at - 1, "vector matrix"));
    const bool is_bracket = opens || c->in_template;
    c->in_template = opens;
    return write_current(c) && (is_bracket || write_text(c, RESERVED_PREFIX "zero +"));
}

// The preprocessor splits 1.xxx after its dot.
static bool is_swizzled_number(TokenSpan tokens, int at) {
    const char *text = span_text(tokens, at);
    return tokens.items[at].kind == LEXEME_NUMBER && text[strlen(text) - 1] == '.' &&
           span_is_name(tokens, at + 1);
}

static bool correct_token(Corrector *c) {
    const Item *item = c->item;
    const TokenSpan tokens = item->tokens;
    const bool in_body = c->at > item->body_at;
    if (!close_expressions(c) || (in_body && !note_assignment(c)))
        return false;
    c->depth += bracket_step(current(c)->text);
    if (item->kind == ITEM_TYPE) // a macro that stands for no member leaves its semicolon
        return (span_is(tokens, c->at, ";") && span_is_any(tokens, c->at - 1, "; {")) ||
               write_current(c);
    if (span_is_any(tokens, c->at, "+= -= *= /= %="))
        return expand_assignment(c);
    if (span_is(tokens, c->at, "%"))
        return write_text(c, "* " RESERVED_PREFIX "one %");
    if (span_is_any(tokens, c->at, "< > <= >="))
        return correct_comparison(c);
    if (item->kind == ITEM_FUNCTION && !in_body && span_is(tokens, c->at, "="))
        return convert_default(c);
    if (span_is_any(tokens, c->at, "( [ { ,"))
        return write_current(c) && convert_argument(c) && mark_argument(c);
    if (span_is(tokens, c->at, "const"))
        return correct_const(c);
    if (current(c)->kind == LEXEME_NUMBER && follows_matrix_cast(tokens, c->at))
        return write_text(c, "(" FLOAT_ZERO "+") && write_current(c) && write_text(c, ")");
    if (c->at > 1 && span_is(tokens, c->at - 1, "."))
        return expand_swizzle(c);
    return write_current(c) && (!is_swizzled_number(tokens, c->at) || write_text(c, "."));
}

bool traps_correct(const Outline *outline, const Item *item, Tokens *corrected, Names *assigned) {
    Corrector c = {outline, item, .out = corrected, (int)corrected->count, assigned};
    if (!list_reserve(corrected, corrected->count + 1, outline->error))
        return false;
    for (; c.at < item->tokens.count; c.at++)
        if (!correct_token(&c))
            return false;
    return true;
}

// ---- Products of matrices

static bool is_marked(const Module *module, SpirvId matrix) {
    const Instruction *step = defined_by(module, matrix, SpvOpMatrixTimesScalar);
    step = step ? defined_by(module, operand(step, 1), SpvOpConvertSToF) : NULL;
    step = step ? defined_by(module, operand(step, 0), SpvOpLoad) : NULL;
    const char *name = step ? definition(module, operand(step, 0))->name : NULL;
    return name && strcmp(name, RESERVED_PREFIX "one") == 0;
}

bool traps_check_products(const Bytes *spirv, Error *error) {
    Arena arena = {0};
    Module module;
    bool ok = module_read(&module, spirv->items, spirv->count, &arena, error);
    for (int i = 0; ok && i < module.instruction_count; i++) {
        const Instruction *product = &module.instructions[i];
        ok = product->op != SpvOpMatrixTimesMatrix || is_marked(&module, operand(product, 0)) ||
             is_marked(&module, operand(product, 1)) ||
             fail_input(error,
                        "* between two matrices is not supported; multiply their rows, or use "
                        "mul for the matrix product");
    }
    arena_free(&arena);
    return ok;
}
