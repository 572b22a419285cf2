#include "core/shader/text/declarations.h"

#include <stdlib.h>

typedef struct {
    Declarations *found;
    int depth;             // of brackets of every kind
    bool has_type;         // the statement has begun with a name
    bool is_uniform;       // the statement has that qualifier
    bool in_initialiser;   // from an = to the end of its declarator
    Declaration candidate; // a name after a type; the next lexeme tells whether it is declared
    bool is_open;          // the last one found has not yet reached its , or ;

    // Each side of an #if may open the same bracket, so each starts from the depth before it.
    LIST(int) depths_at_ifs;
} Scanner;

static const char *const qualifiers[] = {"uniform", "const",  "in",        "out",   "varying",
                                         "flat",    "smooth", "lowp",      "highp", "mediump",
                                         "layout",  "static", "precision", NULL};

static void end_declarator(Scanner *scanner, const SourceLine *line) {
    if (scanner->is_open)
        scanner->found->items[scanner->found->count - 1].comment = line->comment;
    scanner->is_open = scanner->in_initialiser = false;
}

static bool settle_candidate(Scanner *scanner, Lexeme next, Error *error) {
    static const char *const followers[] = {"(", "[", "=", ",", ";", ":", NULL};
    Declaration declaration = scanner->candidate;
    scanner->candidate = (Declaration){0};
    if (!declaration.name.text || !lexeme_is_any(next, followers))
        return true;
    declaration.is_conditional = scanner->depths_at_ifs.count > 0;
    declaration.is_function = lexeme_is(next, "(");
    scanner->is_open = !declaration.is_function;
    return list_append(scanner->found, declaration, error);
}

static void scan_outer(Scanner *scanner, Lexeme lexeme, const SourceLine *line, size_t index) {
    if (lexeme_is(lexeme, ";") || lexeme_is(lexeme, ",") || lexeme_is(lexeme, "{"))
        end_declarator(scanner, line);
    if (lexeme_is(lexeme, ";") || lexeme_is(lexeme, "{")) {
        scanner->has_type = scanner->is_uniform = false;
    } else if (lexeme_is(lexeme, "=")) {
        scanner->in_initialiser = true;
    } else if (lexeme_is_any(lexeme, qualifiers)) {
        scanner->is_uniform |= lexeme_is(lexeme, "uniform");
    } else if (lexeme.kind == LEXEME_NAME && !scanner->in_initialiser) {
        if (scanner->has_type)
            scanner->candidate =
                (Declaration){.name = lexeme, .line = index, .is_uniform = scanner->is_uniform};
        scanner->has_type = true;
    }
}

static bool scan_line(Scanner *scanner, const SourceLine *line, size_t index, Error *error) {
    static const char *const opening[] = {"(", "[", "{", NULL}, *const closing[] = {")", "]", "}",
                                                                                    NULL};
    FOR_EACH_LEXEME (lexeme, line->code) {
        if (!settle_candidate(scanner, lexeme, error))
            return false;
        if (scanner->depth == 0)
            scan_outer(scanner, lexeme, line, index);
        if (lexeme_is_any(lexeme, opening))
            scanner->depth++;
        else if (lexeme_is_any(lexeme, closing) && scanner->depth > 0)
            scanner->depth--;
    }
    return true;
}

static bool scan_directive(Scanner *scanner, Lexeme directive, Error *error) {
    __auto_type depths = &scanner->depths_at_ifs;
    if (lexeme_is_any(directive, (const char *[]){"if", "ifdef", "ifndef", NULL}))
        return list_append(depths, scanner->depth, error);
    if (depths->count > 0 && lexeme_is_any(directive, (const char *[]){"else", "elif", NULL}))
        scanner->depth = depths->items[depths->count - 1];
    if (depths->count > 0 && lexeme_is(directive, "endif"))
        depths->count--;
    return true;
}

bool declarations_find(const Source *source, Declarations *found, Error *error) {
    Scanner scanner = {.found = found};
    bool ok = true;
    for (size_t i = 0; ok && i < source->lines.count; i++) {
        const SourceLine *line = &source->lines.items[i];
        ok = line->code[0] == '#' ? scan_directive(&scanner, lexeme_directive(line->code), error)
                                  : scan_line(&scanner, line, i, error);
    }
    free(scanner.depths_at_ifs.items);
    return ok;
}
