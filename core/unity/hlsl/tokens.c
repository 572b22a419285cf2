#include "core/unity/hlsl/tokens.h"

#include <ctype.h>

static bool is_listed(const char *text, size_t length, const char *list) {
    for (size_t own; *list; list += own + (list[own] == ' ')) {
        own = strcspn(list, " ");
        if (own == length && strncmp(list, text, length) == 0)
            return true;
    }
    return false;
}

// Lexemes end at the sign of an exponent, and after each character of an operator.
static Lexeme whole_token(Lexeme lexeme) {
    static const char operators[] =
        "++ -- += -= *= /= %= &= |= ^= << >> <= >= == != && || :: <<= >>=";
    const char *end = lexeme.text + lexeme.length;
    if (lexeme.kind == LEXEME_NUMBER && tolower(end[-1]) == 'e' && (*end == '+' || *end == '-') &&
        tolower(lexeme.text[1]) != 'x' && isdigit((unsigned char)end[1]))
        lexeme.length += 1 + lexeme_first(end + 1).length;
    while (lexeme.kind == LEXEME_SYMBOL && lexeme.text[lexeme.length] &&
           is_listed(lexeme.text, lexeme.length + 1, operators))
        lexeme.length++;
    return lexeme;
}

bool tokens_add(Tokens *tokens, const Token *more, int count, Error *error) {
    if (count > 0 && tokens->count + count > MAX_TOKENS)
        return token_fail(error, more, "the program is over the limit of %d tokens", MAX_TOKENS);
    return list_extend(tokens, more, count, error);
}

bool tokens_add_text(Tokens *tokens, const char *text, const SourceLine *origin, Arena *arena,
                     Error *error) {
    FOR_EACH_LEXEME (lexeme, text) {
        lexeme = whole_token(lexeme);
        const Token token = {arena_format(arena, error, "%.*s", lexeme.length, lexeme.text),
                             lexeme.kind, origin};
        if (!token.text || !tokens_add(tokens, &token, 1, error))
            return false;
    }
    return true;
}

// Messages quote the user's own line, so the spacing here is only for the compiler.
bool tokens_list(const Tokens *tokens, Listing *listing, Error *error) {
    for (size_t i = 0; i < tokens->count; i++) {
        const Token *token = &tokens->items[i];
        const bool ends_line = i + 1 == tokens->count || token[1].origin != token->origin;
        if (!bytes_append(&listing->text, token->text, strlen(token->text), error) ||
            !(ends_line ? listing_end_line(listing, token->origin, error)
                        : bytes_append(&listing->text, " ", 1, error)))
            return false;
    }
    return true;
}

bool span_is_any(TokenSpan span, int index, const char *list) {
    const char *text = span_text(span, index);
    return is_listed(text, strlen(text), list);
}

int bracket_step(const char *text) {
    return !*text ? 0 : strchr("([{", *text) ? 1 : strchr(")]}", *text) ? -1 : 0;
}

int span_find(TokenSpan span, int from, const char *list) {
    for (int depth = 0; from < span.count; from++) {
        if (depth <= 0 && span_is_any(span, from, list))
            return from;
        depth += bracket_step(span.items[from].text);
    }
    return span.count;
}
