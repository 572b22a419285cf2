// Walks JSON's grammar to blank out comments, apply the limits and name the cause of a fault.
#include "core/loader/json_syntax.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "core/os/file.h"

enum { LONGEST_NUMBER = 63 }; // characters: all that cJSON reads of one

typedef struct {
    char *at;
    const char *end;
    const char *key; // the last one passed, from its opening quote
    Error *error;    // about the text at `at`
} Scanner;

static const char digits[] = "0123456789";

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool fail_unexpected(Scanner *scanner, const char *expected) {
    static const char curly[] = "a curly quote; JSON needs straight ones (\")";
    static const char *const known[][2] = {
        {"“", curly},
        {"”", curly},
        {"„", curly},
        {"‘", curly},
        {"’", curly},
        {"'", "a single quote; JSON needs double ones (\")"},
        {"\u00a0", "a no-break space; use an ordinary one"},
        {"−", "a typographic minus; use a hyphen (-)"},
        {"–", "a dash; use a hyphen (-)"},
        {"#", "#; a comment begins with //, and a colour needs quotes"},
        {"```", "a Markdown code fence; keep only the JSON inside it"},
        {"\ufeff", "a byte-order mark that is not at the start"},
    };
    const char *at = scanner->at;
    Error *error = scanner->error;
    if (at == scanner->end)
        return fail_input(error, "expected %s, but the text ends", expected);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (starts_with(at, known[i][0]))
            return fail_input(error, "found %s", known[i][1]);
    if (!isgraph((unsigned char)*at))
        return fail_input(error, "expected %s, found the byte 0x%02x", expected, (uint8_t)*at);
    int length = 0;
    while (length < 40 && (isalnum((unsigned char)at[length]) || at[length] == '_'))
        length++;
    return fail_input(error, "expected %s, found '%.*s'", expected, length ? length : 1, at);
}

static bool skip_blanks(Scanner *scanner) {
    for (;;) {
        char *at = scanner->at += strspn(scanner->at, " \t\r\n");
        const char *stop;
        if (at[0] == '/' && at[1] == '/') {
            stop = at + strcspn(at, "\r\n");
        } else if (at[0] == '/' && at[1] == '*') {
            stop = strstr(at + 2, "*/");
            if (!stop)
                return fail_input(scanner->error, "this comment is never closed with */");
            stop += 2;
        } else {
            return true;
        }
        for (; at < stop; at++)
            if (*at != '\n' && *at != '\r')
                *at = ' ';
    }
}

// The value of a \uXXXX escape, or -1.
static long code_unit(const char *at) {
    char hex[5] = "";
    if (!starts_with(at, "\\u"))
        return -1;
    for (int i = 0; i < 4; i++) {
        hex[i] = at[2 + i];
        if (!isxdigit((unsigned char)hex[i]))
            return -1;
    }
    return strtol(hex, NULL, 16);
}

static bool scan_escape(Scanner *scanner) {
    if (scanner->at[1] && strchr("\"\\/bfnrt", scanner->at[1])) {
        scanner->at += 2;
        return true;
    }
    const long unit = code_unit(scanner->at);
    if (unit < 0)
        return fail_input(scanner->error, "this backslash begins no escape; in a path, write /");
    if (unit == 0)
        return fail_input(scanner->error, "a string cannot hold \\u0000");
    const bool is_pair = unit >> 10 == 0x36 && code_unit(scanner->at + 6) / 1024 == 0x37;
    if (unit >> 11 == 0x1b && !is_pair)
        return fail_input(scanner->error, "\\u%04lx is half of a surrogate pair", unit);
    scanner->at += is_pair ? 12 : 6;
    return true;
}

static bool scan_string(Scanner *scanner) {
    char *start = scanner->at++;
    while (*scanner->at != '"') {
        if (*scanner->at == '\n' || *scanner->at == '\r' || *scanner->at == 0) {
            scanner->at = start;
            return fail_input(scanner->error, "this string has no closing quote (\") on its line");
        }
        if (*scanner->at != '\\')
            scanner->at++;
        else if (!scan_escape(scanner))
            return false;
    }
    scanner->at++;
    return true;
}

// The end of the longest JSON number that `at` begins with.
static const char *number_end(const char *at) {
    const char *end = at + (*at == '-');
    if (!isdigit((unsigned char)*end))
        return at;
    end += *end == '0' ? 1 : strspn(end, digits);
    if (*end == '.' && isdigit((unsigned char)end[1]))
        end += 1 + strspn(end + 1, digits);
    if (*end == 'e' || *end == 'E') {
        const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
        if (isdigit((unsigned char)*exponent))
            end = exponent + strspn(exponent, digits);
    }
    return end;
}

static bool scan_number(Scanner *scanner) {
    const char *at = scanner->at;
    int length = 0;
    while (isalnum((unsigned char)at[length]) || (at[length] && strchr("+-.", at[length])))
        length++;
    if (length > LONGEST_NUMBER)
        return fail_input(scanner->error, "a number is longer than the limit of %d characters",
                          LONGEST_NUMBER);
    if (number_end(at) != at + length)
        return fail_input(scanner->error,
                          "%.*s is not a number as JSON writes them, such as 5, -0.5 or 1e3",
                          length, at);
    const bool may_be_large = length > 9 || memchr(at, 'e', length) || memchr(at, 'E', length);
    if (may_be_large && fabs(strtod(at, NULL)) > LIMIT_NUMBER)
        return fail_input(scanner->error, "%.*s is beyond the limit of ±%d", length, at,
                          LIMIT_NUMBER);
    scanner->at += length;
    return true;
}

static bool scan_key(Scanner *scanner) {
    if (*scanner->at != '"')
        return fail_unexpected(scanner, "a key in double quotes");
    scanner->key = scanner->at;
    if (!scan_string(scanner) || !skip_blanks(scanner))
        return false;
    if (*scanner->at != ':')
        return fail_unexpected(scanner, "':' after the key");
    scanner->at++;
    return skip_blanks(scanner);
}

static bool scan_value(Scanner *scanner, int depth);

static bool scan_container(Scanner *scanner, int depth) {
    const bool is_object = *scanner->at == '{';
    const char closer = is_object ? '}' : ']';
    // Counted here, as cJSON would take seconds and gigabytes over so long a list.
    const bool lists_objects = depth == 2 && starts_with(scanner->key, "\"objects\"");
    if (depth > LIMIT_NESTING)
        return fail_input(scanner->error, "nested deeper than the limit of %d", LIMIT_NESTING);
    scanner->at++;
    if (!skip_blanks(scanner))
        return false;
    for (int count = 1; *scanner->at != closer; count++) {
        if (lists_objects && count > LIMIT_OBJECTS)
            return fail_input(scanner->error, "more objects than the limit of %d", LIMIT_OBJECTS);
        if ((is_object && !scan_key(scanner)) || !scan_value(scanner, depth) ||
            !skip_blanks(scanner))
            return false;
        if (*scanner->at == closer)
            break;
        if (*scanner->at != ',')
            return fail_unexpected(scanner, is_object ? "a comma or '}'" : "a comma or ']'");
        char *comma = scanner->at++;
        if (!skip_blanks(scanner))
            return false;
        if (*scanner->at == closer) {
            scanner->at = comma;
            return fail_input(scanner->error, "trailing comma before '%c'; remove it", closer);
        }
    }
    scanner->at++;
    return true;
}

static bool scan_value(Scanner *scanner, int depth) {
    static const char *const words[] = {"true", "false", "null"};
    const char first = *scanner->at;
    if (first == '{' || first == '[')
        return scan_container(scanner, depth + 1);
    if (first == '"')
        return scan_string(scanner);
    if (first && strchr("0123456789+-.", first))
        return scan_number(scanner);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (starts_with(scanner->at, words[i])) {
            scanner->at += strlen(words[i]);
            return true;
        }
    }
    return fail_unexpected(scanner, "a number, a string in double quotes, true, false, null, a "
                                    "list or an object");
}

static bool scan_document(Scanner *scanner) {
    const char *text = scanner->at;
    if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff") ||
        (scanner->end - text >= 2 && (!text[0] || !text[1])))
        return fail_input(scanner->error,
                          "this is UTF-16 or UTF-32, or not text; save it as UTF-8");
    if (!skip_blanks(scanner))
        return false;
    if (scanner->at == scanner->end)
        return fail_input(scanner->error, "it is empty");
    return scan_value(scanner, 0) && skip_blanks(scanner) &&
           (scanner->at == scanner->end || fail_unexpected(scanner, "nothing after the JSON"));
}

bool json_check_syntax(char *text, size_t size, const char *name, Error *error) {
    const size_t mark_size = text_byte_order_mark_size(text, size);
    memset(text, ' ', mark_size);
    Scanner scanner = {text + mark_size, text + size, "", error};
    if (scan_document(&scanner))
        return true;
    int line = 1, column = 1;
    for (const char *at = text + mark_size; at < scanner.at; at++) {
        const bool ends_line = *at == '\n' || (*at == '\r' && at[1] != '\n');
        const bool continues_character = (*at & 0xc0) == 0x80;
        line += ends_line;
        column = ends_line ? 1 : column + !continues_character;
    }
    return fail_within(error, "%s:%d:%d", name, line, column);
}
