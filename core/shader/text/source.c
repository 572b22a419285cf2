#include "core/shader/text/source.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/limits.h"
#include "core/os/file.h"
#include "core/os/resolve_path.h"
#include "core/shader/text/lexeme.h"

// A text that is being added, and the chain of those that include it.
typedef struct Reader {
    Source *source;
    SourceText text;
    const char *at;
    int line_number;
    bool in_block_comment;
    Bytes code, comment; // of the line being read
    Digest digest;       // of the text: the same file has many paths
    bool is_guarded;     // by #pragma once
    const struct Reader *includer;
    int depth;
} Reader;

// ---- Characters

static void skip_continuations(Reader *reader) {
    while (reader->at[0] == '\\') {
        const char *end = reader->at + 1 + strspn(reader->at + 1, " \t\r");
        if (*end != '\n')
            return;
        reader->at = end + 1;
        reader->line_number++;
    }
}

static char peek(Reader *reader) {
    skip_continuations(reader);
    return *reader->at;
}

static char take(Reader *reader) {
    const char c = peek(reader);
    reader->at += c != 0;
    reader->line_number += c == '\n';
    return c;
}

static bool take_if(Reader *reader, char c) {
    return peek(reader) == c && take(reader);
}

// ---- Lines

static bool is_in_directive(const Reader *reader) {
    return reader->code.count > 0 && reader->code.items[0] == '#';
}

// Stops before the end of the line, except that a block comment does not end a directive.
static bool read_comment(Reader *reader, Error *error) {
    const bool is_kept = reader->comment.count == 0;
    while (peek(reader)) {
        if (peek(reader) == '\n' && !(reader->in_block_comment && is_in_directive(reader)))
            break;
        const char c = take(reader);
        if (reader->in_block_comment && c == '*' && take_if(reader, '/')) {
            reader->in_block_comment = false;
            break;
        }
        if (is_kept && !list_append(&reader->comment, iscntrl((unsigned char)c) ? ' ' : c, error))
            return false;
    }
    return reader->code.count == 0 || list_append(&reader->code, ' ', error);
}

static bool add_code(Reader *reader, char c, Error *error) {
    // Code that was copied from a web page has no-break spaces, which are two bytes.
    const bool is_space = isspace((unsigned char)c) || (c == '\xc2' && take_if(reader, '\xa0'));
    if (reader->code.count == 0 && is_space)
        return true;
    if (reader->code.count == 0)
        reader->comment.count = 0;
    return list_append(&reader->code, is_space ? ' ' : c, error);
}

// Fills in reader->code, which starts with no space, and reader->comment.
static bool read_line(Reader *reader, Error *error) {
    reader->code.count = reader->comment.count = 0;
    bool ok = !reader->in_block_comment || read_comment(reader, error), in_string = false;
    for (char c; ok && (c = take(reader)) && c != '\n';) {
        in_string ^= c == '"';
        if (c == '/' && !in_string && (peek(reader) == '/' || peek(reader) == '*')) {
            reader->in_block_comment = take(reader) == '*';
            ok = read_comment(reader, error);
        } else {
            ok = add_code(reader, c, error);
        }
    }
    return ok;
}

// Gives NULL for text that is blank once `leading` characters are passed over.
static bool keep_trimmed(Arena *arena, const Bytes *bytes, const char *leading, const char **kept,
                         Error *error) {
    size_t start = 0, end = bytes->count;
    while (start < end && strchr(leading, bytes->items[start]))
        start++;
    while (end > start && bytes->items[end - 1] == ' ')
        end--;
    *kept = start == end
                ? NULL
                : arena_format(arena, error, "%.*s", (int)(end - start), bytes->items + start);
    return start == end || *kept;
}

// ---- Directives

static bool add_text(Source *source, SourceText text, const Reader *includer, Error *error);

static bool add_line(Source *source, SourceLine place, const char *code, Error *error) {
    place.code = code;
    return code && list_append(&source->lines, place, error);
}

// The quotes keep any character of the message from being taken for code.
static bool defer_error(Source *source, SourceLine line, Error *error) {
    if (error->kind != ERROR_INPUT)
        return false;
    const Error cause = *error;
    return add_line(source, line,
                    arena_format(source->arena, error, "#error \"%s\"", cause.message), error);
}

static bool find_include(const Reader *reader, Lexeme opening, SourceText *found, Error *error) {
    Arena *arena = reader->source->arena;
    const char *end = lexeme_is(opening, "\"")  ? strchr(opening.text + 1, '"')
                      : lexeme_is(opening, "<") ? strchr(opening.text, '>')
                                                : NULL;
    if (!end)
        return fail_input(error, "#include needs a file's name in quotes");
    const char *name =
        arena_format(arena, error, "%.*s", (int)(end - opening.text - 1), opening.text + 1);
    const char *includer = reader->text.path, *path = NULL;
    if (!name || (includer && !resolve_path(arena, includer, name, &path, error)))
        return false;
    *found = (SourceText){.name = path, .path = path};
    IncludeFinder *find_elsewhere = reader->source->find_elsewhere;
    if (!path && find_elsewhere && !find_elsewhere(includer, name, arena, found, error))
        return false;
    found->first_line = 1;
    return found->name || fail_input(error, "cannot find %s, to include it", name);
}

static bool add_include(const Reader *reader, SourceLine line, Lexeme opening, Error *error) {
    Source *source = reader->source;
    SourceText found;
    // Each costs as much as a short file, so that empty ones cannot be multiplied without end.
    source->size += 256;
    if (reader->depth >= LIMIT_NESTING)
        return fail_input(error, "%s:%d: includes are nested deeper than the limit of %d",
                          line.file, line.number, LIMIT_NESTING);
    if (!find_include(reader, opening, &found, error) ||
        (!found.text &&
         !(found.text = source_read_file(source->arena, source->files, found.path, error))))
        return defer_error(source, line, error);
    return add_text(source, found, reader, error);
}

static bool open_guard(Reader *reader, SourceLine line, Error *error) {
    if (reader->is_guarded)
        return true;
    reader->is_guarded = true;
    Source *source = reader->source;
    const unsigned long long id = reader->digest.low;
    return add_line(source, line, arena_format(source->arena, error, "#ifndef sfx_%llx", id),
                    error) &&
           add_line(source, line, arena_format(source->arena, error, "#define sfx_%llx", id),
                    error);
}

static bool take_line(Reader *reader, SourceLine line, Error *error) {
    const Lexeme directive = lexeme_directive(line.code), operand = lexeme_after(directive);
    if (lexeme_is(directive, "include"))
        return add_include(reader, line, operand, error);
    if (lexeme_is(directive, "pragma") && lexeme_is(operand, "once"))
        return open_guard(reader, line, error);
    return lexeme_is(directive, "line") || list_append(&reader->source->lines, line, error);
}

// ---- Texts

static bool read_lines(Reader *reader, Error *error) {
    Source *source = reader->source;
    bool seeks_heading = !reader->includer;
    SourceLine line = {reader->text.name, 0, NULL, NULL};
    while (peek(reader)) {
        line.number = reader->line_number;
        if (!read_line(reader, error) ||
            !keep_trimmed(source->arena, &reader->code, " ", &line.code, error) ||
            !keep_trimmed(source->arena, &reader->comment, " /*", &line.comment, error) ||
            (line.code && !take_line(reader, line, error)))
            return false;
        if (seeks_heading)
            source->heading = line.code ? NULL : line.comment;
        seeks_heading &= !line.code && !line.comment;
    }
    if (reader->in_block_comment)
        return fail_input(error, "%s:%d: the file ends inside a /* comment", line.file,
                          line.number);
    return !reader->is_guarded || add_line(source, line, "#endif", error);
}

// A file that includes itself, directly or not, counts on its guard to make that do nothing.
static bool is_being_read(const Reader *reader) {
    for (const Reader *outer = reader->includer; outer; outer = outer->includer)
        if (digests_equal(outer->digest, reader->digest))
            return true;
    return false;
}

static bool add_text(Source *source, SourceText text, const Reader *includer, Error *error) {
    Reader reader = {.source = source,
                     .text = text,
                     .at = text.text + text_byte_order_mark_size(text.text, strlen(text.text)),
                     .line_number = text.first_line,
                     .includer = includer,
                     .depth = includer ? includer->depth + 1 : 0};
    source->size += strlen(text.text);
    if (source->size > LIMIT_SHADER_BYTES)
        return fail_input(error,
                          "%s: with all that it includes, the shader is larger than the "
                          "limit of %d MiB",
                          text.name, LIMIT_SHADER_BYTES >> 20);
    digest_add_text(&reader.digest, text.text);
    const bool ok = is_being_read(&reader) || read_lines(&reader, error);
    free(reader.code.items);
    free(reader.comment.items);
    return ok;
}

bool source_add_text(Source *source, SourceText text, Error *error) {
    return add_text(source, text, NULL, error);
}

bool source_add_file(Source *source, const char *path, Error *error) {
    const char *name = arena_format(source->arena, error, "%s", path);
    const char *text = name ? source_read_file(source->arena, source->files, path, error) : NULL;
    return text && source_add_text(source, (SourceText){name, name, text, 1}, error);
}

static char *copy_with_plain_line_ends(Arena *arena, const char *text, Error *error) {
    char *copy = arena_new(arena, strlen(text) + 1, 1, error);
    for (char *to = copy; to && *text; text++)
        if (text[0] != '\r' || text[1] != '\n')
            *to++ = *text == '\r' ? '\n' : *text;
    return copy;
}

const char *source_read_file(Arena *arena, Sources *files, const char *path, Error *error) {
    Bytes bytes = {0};
    const char *text = NULL;
    if (sources_read(files, path, LIMIT_SHADER_BYTES, &bytes, error)) {
        const char *start = (char *)bytes.items;
        if (strlen(start) < bytes.count)
            error_set(error, ERROR_INPUT,
                      "%s: is not UTF-8 text, as it holds a zero byte; if it is UTF-16, save it "
                      "again as UTF-8",
                      path);
        else
            text = copy_with_plain_line_ends(
                arena, start + text_byte_order_mark_size(start, bytes.count), error);
    }
    free(bytes.items);
    return text;
}
