// What follows from a row of a parameter table: its size, its bounds and its description.
#include "core/params/param.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

ParamWalk param_walk(const ParamTable *table) {
    return (ParamWalk){.depth = 1, .levels = {{.table = table}}};
}

bool param_next_leaf(ParamWalk *walk) {
    while (walk->depth > 0) {
        struct ParamLevel *level = &walk->levels[walk->depth - 1];
        if (level->next == level->table->count) {
            walk->depth--;
            continue;
        }
        walk->row = &level->table->rows[level->next++];
        walk->offset = level->offset + walk->row->offset;
        if (walk->row->kind != PARAM_SECTION)
            return true;
        assert(walk->depth < LIMIT_NESTING);
        walk->levels[walk->depth++] = (struct ParamLevel){walk->row->section, 0, walk->offset};
    }
    return false;
}

const Param *param_find(const ParamTable *table, const char *name) {
    PARAM_FOR_EACH (row, table)
        if (row->name[0] == name[0] && strcmp(row->name, name) == 0)
            return row;
    return NULL;
}

int param_components(const Param *param) {
    switch (param->kind) {
    case PARAM_NUMBER:
        return 1;
    case PARAM_VEC2:
        return 2;
    case PARAM_VEC3:
        return 3;
    case PARAM_VEC4:
    case PARAM_COLOR:
        return 4;
    default:
        return 0;
    }
}

bool param_can_animate(const Param *param) {
    return param_components(param) > 0 && !(param->flags & PARAM_FIXED);
}

static bool has_range(const Param *param) {
    return param->min != 0 || param->max != 0;
}

double param_lowest(const Param *param) {
    if (param->flags & PARAM_POSITIVE)
        return fmax(param->min, PARAM_LEAST_POSITIVE);
    return has_range(param) || param->kind == PARAM_COLOR ? fmax(param->min, -LIMIT_NUMBER)
                                                          : -LIMIT_NUMBER;
}

double param_highest(const Param *param) {
    return has_range(param) ? fmin(param->max, LIMIT_NUMBER) : LIMIT_NUMBER;
}

int param_find_word(const char *const *words, const char *word) {
    for (int i = 0; words && words[i]; i++)
        if (strcasecmp(words[i], word) == 0)
            return i;
    return -1;
}

void phrase_add(Phrase *phrase, const char *format, ...) {
    const size_t length = strlen(phrase->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase->text + length, sizeof phrase->text - length, format, arguments);
    va_end(arguments);
}

static void add_range(Phrase *phrase, const Param *param) {
    const double lowest = param_lowest(param), highest = param_highest(param);
    const bool has_top = highest < LIMIT_NUMBER;
    if (lowest == PARAM_LEAST_POSITIVE) {
        phrase_add(phrase, " above 0");
        if (has_top)
            phrase_add(phrase, " and at most %.10g", highest);
    } else if (has_top) {
        phrase_add(phrase, " from %.10g to %.10g", lowest, highest);
    } else if (lowest > -LIMIT_NUMBER) {
        phrase_add(phrase, " from %.10g up", lowest);
    }
}

static void add_choices(Phrase *phrase, const Param *param) {
    const char *quote = param->kind == PARAM_INTEGER ? "" : "\"";
    for (const char *const *word = param->choices; word && *word; word++) {
        const char *joint = !phrase->text[0] ? "" : word[1] ? ", " : " or ";
        phrase_add(phrase, "%s%s%s%s", joint, quote, *word, quote);
    }
}

static void add_vector(Phrase *phrase, const Param *param) {
    phrase_add(phrase, "%s%d %snumbers", param->flags & PARAM_UNIFORM ? "1 or " : "",
               param_components(param), param->flags & PARAM_WHOLE ? "whole " : "");
    add_range(phrase, param);
    if (param->flags & PARAM_NONZERO)
        phrase_add(phrase, ", not all 0");
    if (param->flags & PARAM_RISING)
        phrase_add(phrase, ", the first below the second");
}

Phrase param_describe(const Param *param) {
    static const char *const plain[] = {
        [PARAM_BOOL] = "true or false", [PARAM_CHOICE] = "",
        [PARAM_TEXTURE] = "a texture",  [PARAM_CELLS] = "\"all\" or a list of [i, j]",
        [PARAM_TEXT] = "a string",      [PARAM_PATH] = "a file's path",
        [PARAM_SECTION] = "an object",  [PARAM_OBJECTS] = "a list of objects in [ ]",
    };
    Phrase phrase = {""};
    if (param->kind == PARAM_NUMBER || (param->kind == PARAM_INTEGER && !param->choices)) {
        const bool is_whole = param->kind == PARAM_INTEGER || param->flags & PARAM_WHOLE;
        phrase_add(&phrase, is_whole ? "a whole number" : "a number");
        add_range(&phrase, param);
    } else if (param->kind == PARAM_COLOR) {
        phrase_add(&phrase, "a colour");
        if (has_range(param))
            add_range(&phrase, param);
    } else if (param_components(param) > 0) {
        add_vector(&phrase, param);
    } else if (param->flags & PARAM_LIST) {
        phrase_add(&phrase, "a list of up to %zu, each %s", param->section->count,
                   param_describe(param->section->rows).text);
    } else if (param->flags & PARAM_CUBE) {
        phrase_add(&phrase, "a cube map: a texture as a panorama, or six \"faces\"");
    } else if (param->kind != PARAM_INTEGER) {
        phrase_add(&phrase, "%s", param->kind == PARAM_JSON ? param->form : plain[param->kind]);
    }
    add_choices(&phrase, param);
    if (param->flags & PARAM_SWITCH)
        phrase_add(&phrase, ", true or false");
    if (param->form && param_components(param) > 0)
        phrase_add(&phrase, ", %s", param->form);
    return phrase;
}
