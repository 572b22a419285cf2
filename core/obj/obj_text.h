// The words, numbers and lines of OBJ and MTL files. A line end follows the text, and no function
// here passes one unless a backslash continues the line.
#pragma once

#include "core/base/memory.h"

// Put after a file's last byte. The first line end might be continued; the second cannot be.
#define OBJ_TEXT_END "\n\n"

typedef struct {
    const char *at;
    int line; // how many line ends have been passed
} Cursor;

typedef struct {
    const char *start;
    int length;
} Word;

static inline bool obj_is_blank(char c) {
    return c == ' ' || c == '\t';
}

static inline bool obj_is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static inline unsigned obj_digit(char c) { // 10 or more for any other character
    return (unsigned char)c - (unsigned)'0';
}

static inline bool obj_ends_word(char c) {
    return obj_is_blank(c) || obj_is_line_end(c) || c == '#' || c == '\\';
}

// Passes LF, CRLF or CR.
static inline void obj_pass_line_end(Cursor *cursor) {
    cursor->at += 1 + (cursor->at[0] == '\r' && cursor->at[1] == '\n');
    cursor->line++;
}

// Skips blanks and continued line ends, and says whether the statement has more to it.
static inline bool obj_has_more(Cursor *cursor) {
    for (;;) {
        while (obj_is_blank(*cursor->at))
            cursor->at++;
        if (*cursor->at != '\\')
            return !obj_is_line_end(*cursor->at) && *cursor->at != '#';
        const char *after = cursor->at + 1;
        while (obj_is_blank(*after))
            after++;
        if (!obj_is_line_end(*after))
            return true;
        cursor->at = after;
        obj_pass_line_end(cursor);
    }
}

// ZBrush ends its files with a NUL. This turns any after the last statement into blanks.
void obj_blank_final_nuls(char *text, size_t size);

// Passes a byte order mark. UTF-16, binary data and Git LFS pointers are refused.
bool obj_begin_text(Cursor *cursor, size_t size, Error *error);

// The characters up to the next blank or line end.
Word obj_read_word(Cursor *cursor);

// The same up to the line end, without blanks at either end. Names may hold any character.
Word obj_read_rest(Cursor *cursor);

// A file's name without the double quotes that some exporters put around it.
static inline Word obj_unquote(Word word) {
    const bool quoted =
        word.length >= 2 && word.start[0] == '"' &&
        memchr(word.start + 1, '"', word.length - 1) == word.start + word.length - 1;
    return quoted ? (Word){word.start + 1, word.length - 2} : word;
}

// Moves to the end of the statement's last line.
void obj_skip_statement(Cursor *cursor);

bool obj_word_is(Word word, const char *keyword); // in any letter case

// Leaves the cursor where it is if no number is there. The result may be infinite or NaN.
bool obj_read_number(Cursor *cursor, double *value);

// Reads the rest of the statement as `least` to `most` numbers, and gives their count.
bool obj_read_numbers(Cursor *cursor, int least, int most, double *values, int *count,
                      Error *error);

// Fails with the word at the cursor, in which bytes that are not plain ASCII are spelt out.
bool obj_fail_expected(Cursor cursor, const char *expected, Error *error);
