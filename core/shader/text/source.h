// A shader's text as a list of lines, each of which knows where the user wrote it. Comments are set
// apart, continued lines are joined and includes are expanded, so the compiler opens no file.
#pragma once

#include "core/os/sources.h"

typedef struct {
    const char *file;    // as messages name it
    int number;          // from 1
    const char *code;    // never blank
    const char *comment; // the first that follows code on the line, without its marks; or NULL
} SourceLine;

// Text that is a whole file, or a part of one.
typedef struct {
    const char *name; // for messages; it must last as long as the source
    const char *path; // includes are looked for beside it, unless it is NULL
    const char *text;
    int first_line;
} SourceText;

// Looks for an include that is not beside `includer`, which may be NULL. It gives a text, or only a
// name and a path to read, or else zeros.
typedef bool IncludeFinder(const char *includer, const char *name, Arena *arena, SourceText *found,
                           Error *error);

// Begin with {.arena, .files}, and release it with free(source.lines.items).
typedef struct {
    Arena *arena;   // holds all text
    Sources *files; // gains each file that is read
    LIST(SourceLine) lines;
    const char *heading; // the first line of comment in the last file added, if no code precedes it
    size_t size;         // bytes so far, with a file counted each time that it is included
    IncludeFinder *find_elsewhere; // or NULL
} Source;

// Both append lines. An include that cannot be read becomes an #error, as an #if may yet skip it.
bool source_add_file(Source *source, const char *path, Error *error);
bool source_add_text(Source *source, SourceText text, Error *error);

// Reads a shader's file, of at most LIMIT_SHADER_BYTES, into the arena: without a byte order mark,
// and with every line ended by \n alone.
const char *source_read_file(Arena *arena, Sources *files, const char *path, Error *error);
