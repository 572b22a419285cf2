// Puts any file name or message into a report as text. A byte that is not part of valid UTF-8 is
// always spelled \xNN.
#pragma once

#include <stdio.h>

#include "core/base/memory.h"

typedef enum {
    ESCAPE_LINE,        // control characters are spelled \xNN too, and a backslash is doubled
    ESCAPE_XML,         // the same, with character references for markup
    ESCAPE_JSON,        // inside a string, which in turn may be inside an HTML script element
    ESCAPE_STRAY_BYTES, // nothing else: for JSON text whose strings were escaped as bytes
} Escape;

void escape_write(FILE *out, const char *text, Escape escape);
char *escape_copy(Arena *arena, const char *text, Escape escape, Error *error);

// With its quotes.
void escape_json_string(FILE *out, const char *text);
