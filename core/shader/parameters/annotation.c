#include "core/shader/parameters/annotation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/limits.h"
#include "core/params/param.h"
#include "core/params/spelling.h"
#include "core/texture/patterns.h"

enum { WORD_COLOR, WORD_COLOUR, WORD_RATE, WORD_DATA, WORD_PERIOD };
static const char *const words[] = {"color", "colour", "rate", "data", "period", NULL};

static const char separators[] = ", ";

typedef struct {
    Annotation *annotation;
    double bounds[2];
    int bound_count;
    bool awaits_period;
    int known_count;
    Phrase unknown; // the first item that is not ours
} Parser;

static void take_number(Parser *parser, double number) {
    if (parser->awaits_period)
        parser->annotation->period = number;
    else if (parser->bound_count++ < 2)
        parser->bounds[parser->bound_count - 1] = number;
    parser->awaits_period = false;
}

static bool take_word(Parser *parser, const char *item) {
    Annotation *annotation = parser->annotation;
    const int word = param_find_word(words, item), pattern = param_find_word(pattern_names, item);
    const int shade = param_find_word(plain_texture_names, item);
    annotation->is_color |= word == WORD_COLOR || word == WORD_COLOUR;
    annotation->is_rate |= word == WORD_RATE;
    annotation->is_data |= word == WORD_DATA;
    parser->awaits_period |= word == WORD_PERIOD;
    if (pattern >= 0 || shade >= 0)
        annotation->picture = pattern >= 0 ? pattern_names[pattern] : plain_texture_names[shade];
    return word >= 0 || pattern >= 0 || shade >= 0;
}

static void take_item(Parser *parser, const char *text, int length) {
    Phrase item = {""};
    phrase_add(&item, "%.*s", length, text);
    char *end;
    const double number = strtod(item.text, &end);
    const bool is_number = !*end && !isnan(number);
    if (is_number)
        take_number(parser, fmax(-LIMIT_NUMBER, fmin(number, LIMIT_NUMBER)));
    if (is_number || take_word(parser, item.text))
        parser->known_count++;
    else if (!parser->unknown.text[0])
        parser->unknown = item;
}

static const char *nearest_word(const char *word) {
    Spelling spelling = {.word = word};
    spelling_offer_all(&spelling, words);
    spelling_offer_all(&spelling, pattern_names);
    return spelling.nearest;
}

static bool check(const Parser *parser, Error *error) {
    const Annotation *annotation = parser->annotation;
    const char *unknown = parser->unknown.text, *nearest = *unknown ? nearest_word(unknown) : NULL;
    if (nearest)
        return fail_input(error, "\"%s\" means nothing in its [ ]; did you mean \"%s\"?", unknown,
                          nearest);
    if (*unknown)
        return fail_input(error,
                          "\"%s\" means nothing in its [ ], which may hold two numbers, color, "
                          "rate, period, data or a pattern's name",
                          unknown);
    if (parser->bound_count != 0 &&
        (parser->bound_count != 2 || annotation->min >= annotation->max))
        return fail_input(error, "its range must be two numbers, the lower first, as in [0, 1]");
    if (parser->awaits_period || annotation->period < 0 ||
        (annotation->period > 0 && !annotation->is_rate))
        return fail_input(error,
                          "a period is a number above 0 after a rate, as in [rate, period 1]");
    return true;
}

bool annotation_parse(const char *comment, Annotation *annotation, Error *error) {
    const Annotation plain = {.help = comment ? comment : ""};
    const char *end = plain.help[0] == '[' ? strchr(plain.help, ']') : NULL;
    *annotation = plain;
    if (!end)
        return true;
    Parser parser = {annotation, .unknown = {""}};
    for (const char *item = plain.help + 1; (item += strspn(item, separators)) < end;) {
        const int length = (int)strcspn(item, ", ]");
        take_item(&parser, item, length);
        item += length;
    }
    if (parser.known_count == 0 && !nearest_word(parser.unknown.text))
        return true;
    annotation->has_range = parser.bound_count > 0;
    annotation->min = parser.bounds[0];
    annotation->max = parser.bounds[1];
    annotation->help = end + 1 + strspn(end + 1, " ");
    return check(&parser, error);
}
