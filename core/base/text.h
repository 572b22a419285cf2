// Small questions about text that several readers ask.
#pragma once

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static inline bool text_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// One that may be part of a name in C and the shading languages.
static inline bool is_word_character(char c) {
    return isalnum((unsigned char)c) || c == '_';
}
