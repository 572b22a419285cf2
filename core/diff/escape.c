// Escapes text a character at a time.
#include "core/diff/escape.h"

#include <string.h>

enum { LONGEST_PIECE = sizeof "\\u003c" };

// The length of the UTF-8 character at `bytes`, or 0. C1 controls, U+FFFE and U+FFFF count as
// invalid, since terminals obey the first and XML forbids the others.
static int character_length(const uint8_t *bytes) {
    static const uint32_t least[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
    if (bytes[0] < 0x80)
        return 1;
    const int length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    uint32_t code = bytes[0] & (0xff >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    const bool valid = bytes[0] >= 0xc0 && code >= least[length] && code <= 0x10ffff &&
                       !surrogate && (code | 1) != 0xffff;
    return valid ? length : 0;
}

// Escapes one character or stray byte into `piece`, and returns what follows it.
static const char *take_piece(const char *text, Escape escape, char piece[LONGEST_PIECE]) {
    const uint8_t byte = *text;
    const int length = character_length((const uint8_t *)text);
    const bool control = byte < ' ' || byte == 0x7f;
    const bool json = escape == ESCAPE_JSON || escape == ESCAPE_STRAY_BYTES;
    *(char *)mempcpy(piece, text, length) = '\0';
    if (length > 0 && escape == ESCAPE_STRAY_BYTES)
        return text + length;
    if (length == 0 || (control && !json))
        snprintf(piece, LONGEST_PIECE, json ? "\\\\x%02x" : "\\x%02x", byte);
    else if (byte == '\\' || (json && byte == '"'))
        snprintf(piece, LONGEST_PIECE, "\\%c", byte);
    else if (json && (control || byte == '<'))
        snprintf(piece, LONGEST_PIECE, "\\u%04x", byte);
    else if (escape == ESCAPE_XML && strchr("<>&\"", byte))
        snprintf(piece, LONGEST_PIECE, "&#%d;", byte);
    return text + (length > 0 ? length : 1);
}

void escape_write(FILE *out, const char *text, Escape escape) {
    for (char piece[LONGEST_PIECE]; *text; fputs(piece, out))
        text = take_piece(text, escape, piece);
}

char *escape_copy(Arena *arena, const char *text, Escape escape, Error *error) {
    char *copy = arena_new(arena, strlen(text) + 1, LONGEST_PIECE, error);
    for (char *end = copy; copy && *text; end += strlen(end))
        text = take_piece(text, escape, end);
    return copy;
}

void escape_json_string(FILE *out, const char *text) {
    fputc('"', out);
    escape_write(out, text, ESCAPE_JSON);
    fputc('"', out);
}
