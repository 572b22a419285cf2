#include "core/unity/keywords.h"

#include <ctype.h>
#include <strings.h>

static size_t find(const Keywords *keywords, const char *word) {
    size_t at = 0;
    while (at < keywords->count && strcmp(keywords->items[at], word) != 0)
        at++;
    return at;
}

bool keywords_have(const Keywords *keywords, const char *word) {
    return find(keywords, word) < keywords->count;
}

bool keywords_disable(const Keywords *keywords, const char *light_mode) {
    for (size_t i = 0; light_mode && i < keywords->count; i++)
        if (*keywords->items[i] == DISABLED_PASS &&
            strcasecmp(keywords->items[i] + 1, light_mode) == 0)
            return true;
    return false;
}

bool keywords_set(Keywords *keywords, const char *word, bool is_on, Error *error) {
    const size_t at = find(keywords, word);
    if (at < keywords->count && !is_on)
        keywords->items[at] = keywords->items[--keywords->count];
    return !is_on || at < keywords->count || list_append(keywords, word, error);
}

const char *drawer_keyword(const LabProperty *property, int index, Arena *arena, Error *error) {
    const bool is_enum = property->drawer == DRAWER_KEYWORD_ENUM;
    if (property->drawer == DRAWER_NONE || index >= (is_enum ? property->choice_count : 1))
        return "";
    if (!is_enum && property->choice_count > 0)
        return property->choices[0];
    char *word = arena_format(arena, error, "%s_%s", property->name,
                              is_enum                             ? property->choices[index]
                              : property->drawer == DRAWER_TOGGLE ? "ON"
                                                                  : "OFF");
    for (char *c = word; c && *c; c++)
        *c = (char)toupper(*c);
    return word;
}

bool keywords_follow(Keywords *keywords, const LabProperty *property, double value, Arena *arena,
                     Error *error) {
    const char *word;
    for (int i = 0; (word = drawer_keyword(property, i, arena, error)) && *word; i++) {
        const bool is_on = property->drawer == DRAWER_KEYWORD_ENUM
                               ? (int)value == i
                               : (value != 0) == (property->drawer == DRAWER_TOGGLE);
        if (!keywords_set(keywords, word, is_on, error))
            return false;
    }
    return word != NULL;
}

bool keywords_define(const Keywords *keywords, const Pragmas *pragmas, Names *macros,
                     Error *error) {
    for (size_t i = 0; i < pragmas->keyword_sets.count; i++) {
        const KeywordSet *set = &pragmas->keyword_sets.items[i];
        const char **word = set->words;
        while (*word && !keywords_have(keywords, *word))
            word++;
        int number;
        if ((*word || set->otherwise) &&
            !names_add(macros, *word ? *word : set->otherwise, &number, error))
            return false;
    }
    return true;
}
