#include "core/unity/shaderlab/scanner.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/params/param.h"

static void move_to(Scanner *scanner, const char *place) {
    for (; scanner->at < place; scanner->at++)
        scanner->line += *scanner->at == '\n';
}

// `text` itself unless a comment begins there.
static const char *after_comment(const char *text) {
    if (text[0] != '/' || (text[1] != '/' && text[1] != '*'))
        return text;
    if (text[1] == '/')
        return strchrnul(text, '\n');
    for (text += 2; *text; text++)
        if (text[0] == '*' && text[1] == '/')
            return text + 2;
    return text;
}

// Text that was pasted from a web page has no-break spaces.
static const char *after_blank(const char *text) {
    return isspace((unsigned char)*text)       ? text + 1
           : strncmp(text, "\xc2\xa0", 2) == 0 ? text + 2
                                               : after_comment(text);
}

static int word_length(const char *text) {
    int length = *text == '-' || *text == '+';
    const bool is_number = isdigit((unsigned char)text[length + (text[length] == '.')]);
    if (!is_number && !is_word_character(*text))
        return 0;
    while (
        is_word_character(text[length]) ||
        (is_number && (text[length] == '.' || ((text[length] == '-' || text[length] == '+') &&
                                               tolower((unsigned char)text[length - 1]) == 'e'))))
        length++;
    return length;
}

void scanner_advance(Scanner *scanner) {
    for (const char *next; (next = after_blank(scanner->at)) != scanner->at;)
        move_to(scanner, next);
    const char *text = scanner->at;
    const int length = word_length(text), line = scanner->line;
    const char *quote = *text == '"' ? strchr(text + 1, '"') : NULL;
    scanner->token = quote        ? (LabToken){LAB_STRING, text + 1, (int)(quote - text - 1), line}
                     : length > 0 ? (LabToken){LAB_WORD, text, length, line}
                     : *text      ? (LabToken){LAB_SYMBOL, text, 1, line}
                                  : (LabToken){LAB_END, text, 0, line};
    move_to(scanner, quote ? quote + 1 : text + scanner->token.length);
}

Scanner scanner_begin(const char *text, const char *path, Arena *arena, Error *error) {
    Scanner scanner = {path, arena, error, .at = text, .line = 1};
    scanner_advance(&scanner);
    return scanner;
}

bool scanner_sees(const Scanner *scanner, const char *text) {
    const LabToken *token = &scanner->token;
    return token->kind != LAB_STRING && strlen(text) == (size_t)token->length &&
           strncasecmp(token->text, text, token->length) == 0;
}

bool scanner_accept(Scanner *scanner, const char *text) {
    const bool seen = scanner_sees(scanner, text);
    if (seen)
        scanner_advance(scanner);
    return seen;
}

int scanner_accept_any(Scanner *scanner, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if (scanner_accept(scanner, words[i]))
            return i;
    return -1;
}

bool scanner_accept_number(Scanner *scanner, double *number) {
    const LabToken *token = &scanner->token;
    if (token->kind != LAB_WORD || isalpha((unsigned char)*token->text))
        return false;
    char *end;
    const double value = strtod(token->text, &end);
    if (end == token->text || end + (*end == 'f' || *end == 'F') != token->text + token->length)
        return false;
    *number = scalar_clamp(value, -LIMIT_NUMBER, LIMIT_NUMBER);
    scanner_advance(scanner);
    return true;
}

bool scanner_reject(const Scanner *scanner, const char *expected) {
    const LabToken *token = &scanner->token;
    if (token->kind == LAB_END)
        return scanner_fail(scanner, token->line, "expected %s, found the end of the file",
                            expected);
    Phrase found = {""};
    for (int i = 0; i < int_min(token->length, 40); i++)
        phrase_add(&found, "%c", isprint((unsigned char)token->text[i]) ? token->text[i] : '?');
    return scanner_fail(scanner, token->line, "expected %s, found '%s'", expected, found.text);
}

bool scanner_expect(Scanner *scanner, const char *text) {
    if (scanner_accept(scanner, text))
        return true;
    Phrase quoted = {""};
    phrase_add(&quoted, "'%s'", text);
    return scanner_reject(scanner, quoted.text);
}

bool scanner_number(Scanner *scanner, double *number) {
    return scanner_accept_number(scanner, number) || scanner_reject(scanner, "a number");
}

const char *scanner_text(Scanner *scanner, LabTokenKind kind, const char *expected) {
    const LabToken token = scanner->token;
    if (token.kind != kind) {
        scanner_reject(scanner, expected);
        return NULL;
    }
    scanner_advance(scanner);
    char *text = arena_format(scanner->arena, scanner->error, "%.*s", token.length, token.text);
    for (char *c = text; c && *c; c++)
        *c = iscntrl((unsigned char)*c) ? ' ' : *c;
    return text;
}

bool scanner_skip_group(Scanner *scanner, const char *open, const char *close) {
    const int line = scanner->token.line;
    if (!scanner_expect(scanner, open))
        return false;
    for (int depth = 1; depth > 0; scanner_advance(scanner)) {
        if (scanner->token.kind == LAB_END)
            return scanner_fail(scanner, line, "this '%s' is never closed", open);
        depth += scanner_sees(scanner, open) - scanner_sees(scanner, close);
    }
    return true;
}

const char *scanner_program(Scanner *scanner, const char *end) {
    const char *start = scanner->at;
    const size_t length = strlen(end);
    for (const char *at = start; *at; at = after_comment(at) > at ? after_comment(at) : at + 1) {
        if (strncmp(at, end, length) != 0 || is_word_character(at[-1]) ||
            is_word_character(at[length]))
            continue;
        move_to(scanner, at + length);
        scanner_advance(scanner);
        return arena_format(scanner->arena, scanner->error, "%.*s", (int)(at - start), start);
    }
    error_set(scanner->error, ERROR_INPUT, "%s:%d: this program has no %s", scanner->path,
              scanner->token.line, end);
    return NULL;
}
