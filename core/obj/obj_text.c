#include "core/obj/obj_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/os/file.h"

void obj_blank_final_nuls(char *text, size_t size) {
    for (size_t i = size;
         i-- > 0 && (!text[i] || obj_is_blank(text[i]) || obj_is_line_end(text[i]));)
        if (!text[i])
            text[i] = ' ';
}

bool obj_begin_text(Cursor *cursor, size_t size, Error *error) {
    const char *text = cursor->at;
    if (size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0))
        return fail_input(error, "is UTF-16 or UTF-32 text; save it as UTF-8");
    if (memchr(text, 0, size < 1024 ? size : 1024))
        return fail_input(error, "holds NUL bytes, so it is binary data or UTF-16, not UTF-8 text");
    cursor->at += text_byte_order_mark_size(text, size);
    return check_not_lfs_pointer(text, size, error);
}

Word obj_read_word(Cursor *cursor) {
    const char *start = cursor->at;
    while (!obj_is_blank(*cursor->at) && !obj_is_line_end(*cursor->at))
        cursor->at++;
    return (Word){start, (int)(cursor->at - start)};
}

Word obj_read_rest(Cursor *cursor) {
    obj_has_more(cursor);
    const char *start = cursor->at, *end = start;
    for (; !obj_is_line_end(*cursor->at); cursor->at++)
        if (!obj_is_blank(*cursor->at))
            end = cursor->at + 1;
    return (Word){start, (int)(end - start)};
}

void obj_skip_statement(Cursor *cursor) {
    while (obj_has_more(cursor))
        cursor->at++;
    while (!obj_is_line_end(*cursor->at))
        cursor->at++;
}

bool obj_word_is(Word word, const char *keyword) {
    return (size_t)word.length == strlen(keyword) &&
           strncasecmp(word.start, keyword, word.length) == 0;
}

static const char *read_digits(const char *at, uint64_t *value) {
    uint64_t sum = *value;
    for (unsigned digit; (digit = obj_digit(*at)) < 10; at++)
        sum = sum * 10 + digit;
    *value = sum;
    return at;
}

// Plain decimals of up to 19 digits take one division, which is within a last place of a double.
static inline bool read_plain_decimal(Cursor *cursor, double *value) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                    1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
    static const double signs[] = {1, -1};
    const bool negative = *cursor->at == '-';
    const char *first = cursor->at + negative;
    uint64_t digits = 0;
    const char *point = read_digits(first, &digits), *end = point;
    size_t decimals = 0;
    if (*point == '.') {
        end = read_digits(point + 1, &digits);
        decimals = end - point - 1;
    }
    const size_t length = point - first + decimals;
    if (length == 0 || length >= COUNT_OF(powers) || !obj_ends_word(*end))
        return false;
    *value = signs[negative] * (double)digits / powers[decimals];
    cursor->at = end;
    return true;
}

bool obj_read_number(Cursor *cursor, double *value) {
    if (read_plain_decimal(cursor, value))
        return true;
    if ((unsigned char)*cursor->at <= ' ') // strtod would skip it, and line ends after it
        return false;
    char *end;
    *value = strtod(cursor->at, &end);
    if (end == cursor->at || !obj_ends_word(*end))
        return false;
    cursor->at = end;
    return true;
}

bool obj_read_numbers(Cursor *cursor, int least, int most, double *values, int *count,
                      Error *error) {
    int read = 0;
    for (; obj_has_more(cursor) || read < least; read++) {
        if (read == most)
            return obj_fail_expected(*cursor, "the end of the line", error);
        if (!read_plain_decimal(cursor, &values[read]) && !obj_read_number(cursor, &values[read]))
            return obj_fail_expected(*cursor, "a number", error);
    }
    *count = read;
    return true;
}

bool obj_fail_expected(Cursor cursor, const char *expected, Error *error) {
    enum { MAX_SHOWN = 40 };
    const Word word = obj_read_word(&cursor);
    if (word.length == 0)
        return fail_input(error, "expected %s, but the line ends", expected);
    char shown[4 * MAX_SHOWN + 1], *end = shown;
    for (int i = 0; i < word.length && i < MAX_SHOWN; i++) {
        const unsigned char c = word.start[i];
        end += sprintf(end, c >= ' ' && c <= '~' ? "%c" : "\\x%02x", c);
    }
    return fail_input(error, "expected %s, but found \"%s\"", expected, shown);
}
