// Preprocessed HLSL as a list of tokens, each of which knows the line that the user wrote it on.
#pragma once

#include "core/shader/text/lexeme.h"
#include "core/shader/text/listing.h"

enum { MAX_TOKENS = 1 << 20 };

typedef struct {
    const char *text; // an operator of several characters is one token
    LexemeKind kind;
    const SourceLine *origin; // never NULL
} Token;

typedef LIST(Token) Tokens;

// Some tokens of a list.
typedef struct {
    Token *items;
    int count;
} TokenSpan;

// Both append. New tokens' text is in the arena.
bool tokens_add(Tokens *tokens, const Token *more, int count, Error *error);
bool tokens_add_text(Tokens *tokens, const char *text, const SourceLine *origin, Arena *arena,
                     Error *error);

// Appends a line to the listing for each run of tokens with one origin.
bool tokens_list(const Tokens *tokens, Listing *listing, Error *error);

// A token with no text stands beyond both ends.
static inline const char *span_text(TokenSpan span, int index) {
    return index >= 0 && index < span.count ? span.items[index].text : "";
}

static inline bool span_is(TokenSpan span, int index, const char *text) {
    return strcmp(span_text(span, index), text) == 0;
}

static inline bool span_is_name(TokenSpan span, int index) {
    return index >= 0 && index < span.count && span.items[index].kind == LEXEME_NAME;
}

// Whether the token is one of the words in `list`, which has a space between each two.
bool span_is_any(TokenSpan span, int index, const char *list);

// The first place of any of those words at or after `from`, outside brackets that open there; or
// else the span's count.
int span_find(TokenSpan span, int from, const char *list);

// +1 for a bracket that opens, -1 for one that closes, and else 0.
int bracket_step(const char *text);

#define token_fail(error, token, format, ...)                                                      \
    fail_input(error, "%s:%d: " format, (token)->origin->file, (token)->origin->number,            \
               ##__VA_ARGS__)
