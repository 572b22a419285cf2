#include "core/json/tokens.h"

#include <cJSON.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/text.h"

enum { MAX_NUMBER_LENGTH = 63 }; // characters: all that cJSON reads of one

static const char digits[] = "0123456789";

// Past white space and comments. It stops at a comment that is never closed.
static const char *after_blanks(const char *at) {
    for (;;) {
        while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r')
            at++;
        const char *close = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        if (close)
            at = close + 2;
        else if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\r\n");
        else
            return at;
    }
}

// The value of a \uXXXX escape, or -1.
static long code_unit(const char *at) {
    char hex[5] = "";
    if (!text_starts_with(at, "\\u"))
        return -1;
    for (int i = 0; i < 4; i++) {
        hex[i] = at[2 + i];
        if (!isxdigit((unsigned char)hex[i]))
            return -1;
    }
    return strtol(hex, NULL, 16);
}

static bool scan_escape(Tokenizer *tokenizer) {
    if (tokenizer->at[1] && strchr("\"\\/bfnrt", tokenizer->at[1])) {
        tokenizer->at += 2;
        return true;
    }
    const long unit = code_unit(tokenizer->at);
    if (unit < 0)
        return fail_input(tokenizer->error, "this backslash begins no escape; in a path, write /");
    if (unit == 0)
        return fail_input(tokenizer->error, "a string cannot hold \\u0000");
    const bool is_pair = unit >> 10 == 0x36 && code_unit(tokenizer->at + 6) / 1024 == 0x37;
    if (unit >> 11 == 0x1b && !is_pair)
        return fail_input(tokenizer->error, "\\u%04lx is half of a surrogate pair", unit);
    tokenizer->at += is_pair ? 12 : 6;
    return true;
}

static bool scan_string(Tokenizer *tokenizer) {
    const char *start = tokenizer->at++;
    while (*tokenizer->at != '"') {
        if (*tokenizer->at == '\n' || *tokenizer->at == '\r' || *tokenizer->at == 0) {
            tokenizer->at = start;
            return fail_input(tokenizer->error,
                              "this string has no closing quote (\") on its line");
        }
        if (*tokenizer->at != '\\')
            tokenizer->at++;
        else if (!scan_escape(tokenizer))
            return false;
    }
    tokenizer->at++;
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

static bool scan_number(Tokenizer *tokenizer) {
    const char *at = tokenizer->at;
    int length = 0;
    while (isalnum((unsigned char)at[length]) || (at[length] && strchr("+-.", at[length])))
        length++;
    if (length > MAX_NUMBER_LENGTH)
        return fail_input(tokenizer->error, "a number is longer than the limit of %d characters",
                          MAX_NUMBER_LENGTH);
    if (number_end(at) != at + length)
        return fail_input(tokenizer->error,
                          "%.*s is not a number as JSON writes them, such as 5, -0.5 or 1e3",
                          length, at);
    // A short number is converted only if it has an exponent: max_number is at least 1e9.
    const bool may_be_large = length > 9 || memchr(at, 'e', length) || memchr(at, 'E', length);
    const double limit = tokenizer->rules->max_number;
    if (limit > 0 && may_be_large && fabs(strtod(at, NULL)) > limit)
        return fail_input(tokenizer->error, "%.*s is beyond the limit of ±%.0f", length, at, limit);
    tokenizer->at += length;
    return true;
}

// Past a string with any escapes and line breaks, or NULL if it is never closed.
static const char *after_loose_string(const char *at, const char *end) {
    for (at++; at < end && *at != '"'; at++)
        at += *at == '\\';
    return at < end ? at + 1 : NULL;
}

// Past one string, bare word or pair of brackets, whatever is in it. NULL if it has no end.
static const char *after_loose_value(const char *at, const char *end) {
    if (!strchr("\"[{", *at))
        return at + strcspn(at, ",]}\"/ \t\r\n");
    size_t depth = 0;
    do {
        at = after_blanks(at);
        if (at == end || text_starts_with(at, "/*"))
            return NULL;
        depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
        at = *at == '"' ? after_loose_string(at, end) : at + 1;
    } while (at && depth > 0);
    return at;
}

static bool is_key(Token string, const char *key) {
    return key && string.length == strlen(key) + 2 &&
           memcmp(string.text + 1, key, string.length - 2) == 0;
}

// An ignored value that does not end where a value should, as when it lacks a quote, is read like
// any other. That finds the fault, and keeps it from swallowing the members that follow.
static bool skip_ignored_value(Tokenizer *tokenizer) {
    if (tokenizer->token.kind != ':' || !is_key(tokenizer->string, tokenizer->rules->ignored_key))
        return false;
    const char *after = after_loose_value(tokenizer->at, tokenizer->end);
    if (!after || after == tokenizer->at)
        return false;
    const char next = *after_blanks(after);
    if (next != ',' && next != '}')
        return false;
    tokenizer->at = after;
    return true;
}

static void skip_trailing_comma(Tokenizer *tokenizer) {
    const int before = tokenizer->token.kind;
    if (*tokenizer->at != ',' || before == '[' || before == '{' || before == ',' || before == ':')
        return;
    const char *next = after_blanks(tokenizer->at + 1);
    if (*next == ']' || *next == '}')
        tokenizer->at = next;
}

static bool scan_punctuation(Tokenizer *tokenizer) {
    const JsonRules *rules = tokenizer->rules;
    const int max_depth = rules->max_depth ? rules->max_depth : CJSON_NESTING_LIMIT;
    const char mark = *tokenizer->at;
    tokenizer->depth += (mark == '[' || mark == '{') - (mark == ']' || mark == '}');
    if (tokenizer->depth > max_depth)
        return fail_input(tokenizer->error, "nested deeper than the limit of %d", max_depth);
    if (tokenizer->depth < 2)
        tokenizer->counted_items = 0;
    else if (tokenizer->depth == 2 && mark == '[' && is_key(tokenizer->string, rules->counted_key))
        tokenizer->counted_items = 1;
    else if (tokenizer->depth == 2 && mark == ',' && tokenizer->counted_items > 0 &&
             ++tokenizer->counted_items > rules->max_items)
        return fail_input(tokenizer->error, "more %s than the limit of %d", rules->counted_key,
                          rules->max_items);
    tokenizer->at++;
    return true;
}

static int scan_word(Tokenizer *tokenizer) {
    static const char *const words[] = {"true", "false", "null"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (text_starts_with(tokenizer->at, words[i])) {
            tokenizer->at += strlen(words[i]);
            return TOKEN_LITERAL;
        }
    }
    return tokenizer->at == tokenizer->end ? TOKEN_END : TOKEN_UNKNOWN;
}

static bool scan_token(Tokenizer *tokenizer, int *kind) {
    const char first = *tokenizer->at;
    if (first == '"') {
        *kind = TOKEN_STRING;
        return scan_string(tokenizer);
    }
    if (first && strchr(",:[]{}", first)) {
        *kind = (unsigned char)first;
        return scan_punctuation(tokenizer);
    }
    if (first && strchr("0123456789+-.", first)) {
        *kind = TOKEN_LITERAL;
        return scan_number(tokenizer);
    }
    if (text_starts_with(tokenizer->at, "/*"))
        return fail_input(tokenizer->error, "this comment is never closed with */");
    *kind = scan_word(tokenizer);
    return true;
}

bool tokenizer_next(Tokenizer *tokenizer) {
    tokenizer->at = after_blanks(tokenizer->at);
    skip_trailing_comma(tokenizer);
    const char *start = tokenizer->start = tokenizer->at;
    if (skip_ignored_value(tokenizer)) {
        tokenizer->token = (Token){TOKEN_LITERAL, "null", strlen("null")};
        return true;
    }
    int kind;
    if (!scan_token(tokenizer, &kind))
        return false;
    tokenizer->token = (Token){kind, start, tokenizer->at - start};
    if (kind == TOKEN_STRING)
        tokenizer->string = tokenizer->token;
    return true;
}
