// Splits ShaderLab into tokens, looking one ahead. Its words may be in any letter case.
#pragma once

#include "core/base/memory.h"

typedef enum { LAB_END, LAB_WORD, LAB_STRING, LAB_SYMBOL } LabTokenKind;

// Numbers are words, since "2D" is one.
typedef struct {
    LabTokenKind kind;
    const char *text; // a string's is without its quotes
    int length, line;
} LabToken;

typedef struct {
    const char *path;
    Arena *arena;
    Error *error;
    LabToken token; // the next one
    const char *at; // just after it
    int line;
} Scanner;

Scanner scanner_begin(const char *text, const char *path, Arena *arena, Error *error);
void scanner_advance(Scanner *scanner);

// Whether the next token is this word or symbol. The second also passes over it.
bool scanner_sees(const Scanner *scanner, const char *text);
bool scanner_accept(Scanner *scanner, const char *text);

// The same for a list that ends with NULL: the word's index, or -1.
int scanner_accept_any(Scanner *scanner, const char *const *words);
bool scanner_accept_number(Scanner *scanner, double *number);

// These fail with "expected ..., found ...". Text is copied into the arena.
bool scanner_reject(const Scanner *scanner, const char *expected);
bool scanner_expect(Scanner *scanner, const char *text);
bool scanner_number(Scanner *scanner, double *number);
const char *scanner_text(Scanner *scanner, LabTokenKind kind, const char *expected);

// The next token opens a bracket; passes over all up to the one that closes it.
bool scanner_skip_group(Scanner *scanner, const char *open, const char *close);

// The next token begins a program. Returns its text, up to the word `end`.
const char *scanner_program(Scanner *scanner, const char *end);

#define scanner_fail(scanner, line, format, ...)                                                   \
    fail_input((scanner)->error, "%s:%d: " format, (scanner)->path, line, ##__VA_ARGS__)
