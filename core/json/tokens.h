// Splits JSON text into tokens. It checks strings, numbers and limits, where cJSON is lax, and
// leaves the grammar to cJSON.
#pragma once

#include <stddef.h>

#include "core/json/rules.h"

// A punctuation mark's kind is its own character.
enum { TOKEN_END = 256, TOKEN_STRING, TOKEN_LITERAL, TOKEN_UNKNOWN };

typedef struct {
    int kind;
    const char *text;
    size_t length;
} Token;

// Begin with the first four fields. A NUL lies at `end`.
typedef struct {
    const char *at, *end; // after a failure, `at` is the place of the fault
    const JsonRules *rules;
    Error *error;

    Token token;       // the current one
    const char *start; // where it stands in the text
    Token string;      // the latest string, which before a colon is a key
    int depth;
    int counted_items; // of the rules' counted list, while in it; else 0
} Tokenizer;

// Moves to the next token. Comments and trailing commas give none, and an ignored value gives null.
bool tokenizer_next(Tokenizer *tokenizer);
