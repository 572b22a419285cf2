// A complaint reads "ERROR: stdin:LINE: 'SUBJECT' : reason", with types spelt out in words.
#include "core/shader/glsl/glslang_log.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/params/param.h"

static const char marker[] = "ERROR: ";

enum { QUOTED_CODE_LENGTH = 100 };

typedef struct {
    const char *from, *to;
} Rewording;

// Applied in this order at each place in a message.
static const Rewording rewordings[] = {
    {REDECLARED_PREFIX, ""},
    {RESERVED_PREFIX "gl_", "gl_"},
    {RESERVED_PREFIX, ""},
    {"undeclared identifier", "is not declared"},
    {"unknown variable", "is not declared"},
    {"Expected", "is expected here"},
    {"no matching overloaded function found", "no function of this name takes these arguments"},
    {"l-value required", "cannot be assigned to:"},
    {"redefinition", "is declared twice"},
    {"syntax error, ", ""},
    {"memory exhausted", "brackets are nested too deeply"},
    {"end of file", "end of the file"},
    {"$end", "end of the file"},
    {"IDENTIFIER", "name"},
    {"TYPE_NAME", "type name"},
    {"FLOATCONSTANT", "number"},
    {"UINTCONSTANT", "number"},
    {"INTCONSTANT", "number"},
    {"LEFT_PAREN", "'('"},
    {"RIGHT_PAREN", "')'"},
    {"LEFT_BRACE", "'{'"},
    {"RIGHT_BRACE", "'}'"},
    {"LEFT_BRACKET", "'['"},
    {"RIGHT_BRACKET", "']'"},
    {"SEMICOLON", "';'"},
    {"COMMA", "','"},
    {"COLON", "':'"},
    {"EQUAL", "'='"},
    {"DOT", "'.'"},
    {"' temp ", "'"},
    {"' const ", "'"},
    {"' global ", "'"},
    {"' uniform ", "'"},
    {"' smooth in ", "'"},
    {"' in ", "'"},
    {"' out ", "'"},
    {"' inout ", "'"},
    {"  ", " "},
};

static bool skip(const char **text, const char *prefix) {
    const bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += found ? strlen(prefix) : 0;
    return found;
}

// "3-component vector of int" is ivec3, and "2X3 matrix of float" is mat2x3.
static bool reword_type(const char **text, Phrase *phrase) {
    static const Rewording scalars[] = {{"float", ""}, {"int", "i"}, {"uint", "u"}, {"bool", "b"}};
    const char *start = *text, *rest = start + 1;
    if (*start < '2' || *start > '4')
        return false;
    if (skip(&rest, "-component vector of ")) {
        for (size_t i = 0; i < COUNT_OF(scalars); i++) {
            if (skip(&rest, scalars[i].from)) {
                phrase_add(phrase, "%svec%c", scalars[i].to, *start);
                *text = rest;
                return true;
            }
        }
    } else if (skip(&rest, "X") && *rest++ && skip(&rest, " matrix of float")) {
        phrase_add(phrase, start[0] == start[2] ? "mat%c" : "mat%cx%c", start[0], start[2]);
        *text = rest;
        return true;
    }
    return false;
}

static bool reword_phrase(const char **text, Phrase *phrase) {
    for (size_t i = 0; i < COUNT_OF(rewordings); i++) {
        if (skip(text, rewordings[i].from)) {
            phrase_add(phrase, "%s", rewordings[i].to);
            return true;
        }
    }
    return false;
}

static void add_printable(Phrase *phrase, char c) {
    phrase_add(phrase, "%c", iscntrl((unsigned char)c) ? '?' : c);
}

// Up to the end of the line.
static Phrase reword(const char *text) {
    Phrase phrase = {""};
    const bool is_quotation = skip(&text, "'#error' : ");
    skip(&text, "'' : ");
    if (text[0] == '\'' && !isascii(text[1]))
        return (Phrase){"only a comment may have a character that is not ASCII"};
    for (const char *end = text + strcspn(text, "\n"); text < end;) {
        if (is_quotation || (!reword_type(&text, &phrase) && !reword_phrase(&text, &phrase)))
            add_printable(&phrase, *text++);
    }
    return phrase;
}

static char *trim(char *text) {
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ')
        text[--length] = 0;
    // "'x' : is not declared" needs no colon, and no other message a space before one.
    char *colon = strstr(text, "' : ");
    if (colon) {
        const char *rest = colon + 4 + strspn(colon + 4, " ");
        const char *joint =
            strncmp(rest, "is ", 3) == 0 || strncmp(rest, "cannot be ", 10) == 0 ? " " : ": ";
        memmove(mempcpy(colon + 1, joint, strlen(joint)), rest, strlen(rest) + 1);
    }
    return text;
}

static Phrase quote_code(const SourceLine *line) {
    Phrase phrase = {""};
    if (line->code[0] == '#')
        return phrase;
    phrase_add(&phrase, ", in: ");
    for (int i = 0; line->code[i] && i < QUOTED_CODE_LENGTH; i++)
        add_printable(&phrase, line->code[i]);
    if (strlen(line->code) > QUOTED_CODE_LENGTH)
        phrase_add(&phrase, "...");
    return phrase;
}

// A fault that shows only in our lines after the user's, such as an open brace, is at their end.
static const SourceLine *origin_of(const Listing *listing, size_t line) {
    for (line = line < listing->origins.count ? line : listing->origins.count; line > 0; line--)
        if (listing->origins.items[line - 1])
            return listing->origins.items[line - 1];
    return NULL;
}

// These complaints have no line, and name the function on their next.
static bool explain_function(const char *complaint, const char *name, Error *error) {
    static const Rewording faults[] = {
        {"No function definition (body) found:", "is declared, but has no body"},
        {"Recursion detected:", "calls itself, which shaders cannot do"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        if (skip(&complaint, faults[i].from)) {
            const char *function = name_as_written(complaint + strspn(complaint, " \n"));
            error_set(error, ERROR_INPUT, "%s: the function '%.*s' %s", name,
                      (int)strcspn(function, "(\n"), function, faults[i].to);
            return true;
        }
    }
    return false;
}

bool glslang_log_has_fault(const char *log) {
    return strstr(log, "ERROR: stdin:") || strstr(log, "ERROR: Linking");
}

void glslang_log_explain(const char *log, const Listing *listing, const char *name,
                         Rejection *rejection, Error *error) {
    if (!glslang_log_has_fault(log)) {
        skip(&log, "stdin\n");
        error_set(error, ERROR_SYSTEM, "%s: glslang failed: %s", name, trim(reword(log).text));
        return;
    }
    const char *complaint = strstr(log, marker) + strlen(marker);
    skip(&complaint, "Linking fragment stage: ");
    skip(&complaint, "Linking vertex stage: ");
    if (explain_function(complaint, name, error))
        return;
    if (skip(&complaint, "stdin:")) {
        char *end;
        rejection->line = strtoul(complaint, &end, 10);
        complaint = end + strspn(end, ": ");
    }
    Phrase reason = reword(complaint);
    rejection->wrong_arguments = strstr(reason.text, "takes these arguments") != NULL;
    const SourceLine *line = origin_of(listing, rejection->line);
    if (!line)
        error_set(error, ERROR_INPUT, "%s: %s", name, trim(reason.text));
    else if (rejection->line <= listing->origins.count &&
             listing->origins.items[rejection->line - 1])
        error_set(error, ERROR_INPUT, "%s:%d: %s%s", line->file, line->number, trim(reason.text),
                  quote_code(line).text);
    else
        error_set(error, ERROR_INPUT, "%s:%d: at the end of the file: %s", line->file, line->number,
                  trim(reason.text));
}
