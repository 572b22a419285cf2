// Splits a line of GLSL or HLSL, without comments, into lexemes.
#pragma once

#include <stdbool.h>

typedef enum {
    LEXEME_END, // of the line
    LEXEME_NAME,
    LEXEME_NUMBER,
    LEXEME_SYMBOL, // any one other character
} LexemeKind;

typedef struct {
    LexemeKind kind;
    const char *text; // in the line
    int length;
} Lexeme;

// The first lexeme at or after `text`.
Lexeme lexeme_first(const char *text);
Lexeme lexeme_after(Lexeme lexeme);

#define FOR_EACH_LEXEME(lexeme, line)                                                              \
    for (Lexeme lexeme = lexeme_first(line);                                                       \
         (lexeme).kind != LEXEME_END; /* NOLINT(bugprone-macro-*) */                               \
         (lexeme) = lexeme_after(lexeme))

bool lexeme_equal(Lexeme a, Lexeme b);
bool lexeme_is(Lexeme lexeme, const char *text);

// `words` ends with NULL.
bool lexeme_is_any(Lexeme lexeme, const char *const *words);

// The word after the # of a preprocessor line. On any other line its kind is LEXEME_END.
Lexeme lexeme_directive(const char *line);
