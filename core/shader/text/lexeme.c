#include "core/shader/text/lexeme.h"

#include <ctype.h>
#include <string.h>

#include "core/base/text.h"

Lexeme lexeme_first(const char *text) {
    while (isspace((unsigned char)*text))
        text++;
    if (!*text)
        return (Lexeme){LEXEME_END, text, 0};
    const bool is_number = isdigit((unsigned char)text[*text == '.']);
    if (!is_number && !is_word_character(*text))
        return (Lexeme){LEXEME_SYMBOL, text, 1};
    int length = 1;
    while (is_word_character(text[length]) || (is_number && text[length] == '.'))
        length++;
    return (Lexeme){is_number ? LEXEME_NUMBER : LEXEME_NAME, text, length};
}

Lexeme lexeme_after(Lexeme lexeme) {
    return lexeme_first(lexeme.text + lexeme.length);
}

bool lexeme_equal(Lexeme a, Lexeme b) {
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

bool lexeme_is(Lexeme lexeme, const char *text) {
    return *lexeme.text == *text && strncmp(lexeme.text, text, lexeme.length) == 0 &&
           !text[lexeme.length];
}

bool lexeme_is_any(Lexeme lexeme, const char *const *words) {
    for (; *words; words++)
        if (lexeme_is(lexeme, *words))
            return true;
    return false;
}

Lexeme lexeme_directive(const char *line) {
    const Lexeme first = lexeme_first(line);
    return lexeme_is(first, "#") ? lexeme_after(first) : lexeme_first("");
}
