// Follows JSON's grammar to the first fault. Only text that has failed to parse comes here.
#include "core/json/diagnose.h"

#include <ctype.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/text.h"

static bool fail_unexpected(Tokenizer *tokenizer, const char *expected) {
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
    const char *at = tokenizer->at = tokenizer->start;
    Error *error = tokenizer->error;
    if (at == tokenizer->end)
        return fail_input(error, "expected %s, but the text ends", expected);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (text_starts_with(at, known[i][0]))
            return fail_input(error, "found %s", known[i][1]);
    if (!isgraph((unsigned char)*at))
        return fail_input(error, "expected %s, found the byte 0x%02x", expected, (uint8_t)*at);
    int length = 0;
    while (length < 40 && (isalnum((unsigned char)at[length]) || at[length] == '_'))
        length++;
    return fail_input(error, "expected %s, found '%.*s'", expected, length ? length : 1, at);
}

// Each of these begins at its first token, and ends at the one after its last.

static bool pass(Tokenizer *tokenizer, int kind, const char *expected) {
    return tokenizer->token.kind == kind ? tokenizer_next(tokenizer)
                                         : fail_unexpected(tokenizer, expected);
}

static bool pass_value(Tokenizer *tokenizer);

static bool pass_member(Tokenizer *tokenizer) {
    return pass(tokenizer, TOKEN_STRING, "a key in double quotes") &&
           pass(tokenizer, ':', "':' after the key") && pass_value(tokenizer);
}

static bool pass_container(Tokenizer *tokenizer) {
    const bool is_object = tokenizer->token.kind == '{';
    const char closer = is_object ? '}' : ']';
    if (!tokenizer_next(tokenizer))
        return false;
    for (bool first = true; tokenizer->token.kind != closer; first = false) {
        if (!first && !pass(tokenizer, ',', is_object ? "a comma or '}'" : "a comma or ']'"))
            return false;
        if (!(is_object ? pass_member(tokenizer) : pass_value(tokenizer)))
            return false;
    }
    return tokenizer_next(tokenizer);
}

static bool pass_value(Tokenizer *tokenizer) {
    const int kind = tokenizer->token.kind;
    if (kind == '{' || kind == '[')
        return pass_container(tokenizer);
    return pass(tokenizer, kind == TOKEN_STRING ? TOKEN_STRING : TOKEN_LITERAL,
                "a number, a string in double quotes, true, false, null, a list or an object");
}

static bool pass_document(Tokenizer *tokenizer) {
    const char *text = tokenizer->at;
    if (text_starts_with(text, "\xff\xfe") || text_starts_with(text, "\xfe\xff") ||
        (tokenizer->end - text >= 2 && (!text[0] || !text[1])))
        return fail_input(tokenizer->error,
                          "this is UTF-16 or UTF-32, or not text; save it as UTF-8");
    if (!tokenizer_next(tokenizer))
        return false;
    if (tokenizer->token.kind == TOKEN_END)
        return fail_input(tokenizer->error, "it is empty");
    return pass_value(tokenizer) && pass(tokenizer, TOKEN_END, "nothing after the JSON");
}

bool json_diagnose(Tokenizer tokenizer, const char *name) {
    const char *text = tokenizer.at;
    if (pass_document(&tokenizer))
        return true;
    int line = 1, column = 1;
    for (const char *at = text; at < tokenizer.at; at++) {
        const bool ends_line = *at == '\n' || (*at == '\r' && at[1] != '\n');
        const bool continues_character = (*at & 0xc0) == 0x80;
        line += ends_line;
        column = ends_line ? 1 : column + !continues_character;
    }
    return fail_within(tokenizer.error, "%s:%d:%d", name, line, column);
}
