// Parsing options with getopt_long, printing their help, and reading their values.
#include "cmd/options.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/params/spelling.h"

enum { MAX_OPTIONS = 48, FIRST_LONG_CODE = 256, HELP_INDENT = 24, HELP_WIDTH = 80 };

const Option option_help = {"help", NULL, "print this help", 'h'};
const Option option_quiet = {"quiet", NULL, "print no progress and no notes", 'q'};
const Option option_json = {"json", NULL, "print the result as JSON", 0};
const Option option_threads = {
    "threads", "N",
    "default: OMP_NUM_THREADS, else the CPUs that affinity and the cgroup quota allow", 0};

typedef struct {
    int count;
    const Option *options[MAX_OPTIONS];
    struct option long_forms[MAX_OPTIONS + 1];
    char short_forms[2 * MAX_OPTIONS + 2];
} Parser;

static void add_option(Parser *parser, const Option *option) {
    const int code = option->letter ? option->letter : FIRST_LONG_CODE + parser->count;
    parser->long_forms[parser->count] = (struct option){
        option->name, option->argument ? required_argument : no_argument, NULL, code};
    parser->options[parser->count++] = option;
    if (option->letter)
        sprintf(strchr(parser->short_forms, '\0'), option->argument ? "%c:" : "%c", option->letter);
}

static const Option *option_with_code(const Parser *parser, int code) {
    for (int i = 0; i < parser->count; i++)
        if (parser->long_forms[i].val == code)
            return parser->options[i];
    return NULL;
}

// `word` is the argument that getopt_long has just finished with.
static bool fail_option(const Parser *parser, const char *word, Error *error) {
    const Option *known = option_with_code(parser, optopt);
    if (known && known->argument)
        return fail_input(error, "--%s needs a value: %s", known->name, known->argument);
    if (known)
        return fail_input(error, "--%s takes no value", known->name);
    if (optopt)
        return fail_input(error, "there is no option -%c", optopt);
    Spelling spelling = {.word = word + strlen("--")};
    for (int i = 0; i < parser->count; i++)
        spelling_offer(&spelling, parser->options[i]->name);
    if (spelling.nearest)
        return fail_input(error, "%s is not an option; did you mean --%s?", word, spelling.nearest);
    return fail_input(error, "%s is not an option, or is short for several", word);
}

bool options_parse(const Option *const *options, int argc, char **argv, Arguments *arguments,
                   Error *error) {
    Parser parser = {.short_forms = ":"};
    add_option(&parser, &option_help);
    while (*options && parser.count < MAX_OPTIONS)
        add_option(&parser, *options++);
    *arguments = (Arguments){0};
    for (int code;
         (code = getopt_long(argc, argv, parser.short_forms, parser.long_forms, NULL)) != -1;) {
        const Option *option = option_with_code(&parser, code);
        if (!option)
            return fail_option(&parser, argv[optind - 1], error);
        const GivenOption given = {option, option->argument ? optarg : ""};
        if (!list_append(&arguments->options, given, error))
            return false;
    }
    arguments->operand_count = argc - optind;
    arguments->operands = argv + optind;
    return true;
}

void print_wrapped(const char *text, int indent) {
    for (int column = indent; *text; text += strspn(text, " ")) {
        const int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > HELP_WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length;
    }
    putchar('\n');
}

static void print_option(const Option *option) {
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
    column += printf("--%s", option->name);
    if (option->argument)
        column += printf(" %s", option->argument);
    if (column + 2 > HELP_INDENT)
        column = printf("\n") - 1;
    printf("%*s", HELP_INDENT - column, "");
    print_wrapped(option->help, HELP_INDENT);
}

void options_print_help(const Option *const *options) {
    while (*options)
        print_option(*options++);
    print_option(&option_help);
}

const char *option_value(const Arguments *arguments, const Option *option) {
    for (size_t i = arguments->options.count; i-- > 0;)
        if (arguments->options.items[i].option == option)
            return arguments->options.items[i].value;
    return NULL;
}

bool option_given(const Arguments *arguments, const Option *option) {
    return option_value(arguments, option) != NULL;
}

// Returns what follows the integer, or NULL if there is none within the bounds.
static const char *take_integer(const char *text, int min, int max, int *value) {
    char *end;
    const long long number = strtoll(text, &end, 10);
    if (end == text || number < min || number > max)
        return NULL;
    *value = (int)number;
    return end;
}

bool option_integer(const Arguments *arguments, const Option *option, int min, int max, int *value,
                    Error *error) {
    const char *text = option_value(arguments, option);
    const char *rest = text ? take_integer(text, min, max, value) : "";
    return (rest && !*rest) || fail_input(error, "--%s: \"%s\" is not a whole number from %d to %d",
                                          option->name, text, min, max);
}

bool option_number(const Arguments *arguments, const Option *option, double min, double max,
                   double *value, Error *error) {
    const char *text = option_value(arguments, option);
    if (!text)
        return true;
    char *end;
    *value = strtod(text, &end);
    return (end != text && !*end && *value >= min && *value <= max) ||
           fail_input(error, "--%s: \"%s\" is not a number from %g to %g", option->name, text, min,
                      max);
}

bool option_pair(const Arguments *arguments, const Option *option, char separator, int min, int max,
                 int pair[2], Error *error) {
    const char *text = option_value(arguments, option);
    if (!text)
        return true;
    const char *rest = take_integer(text, min, max, &pair[0]);
    const bool separated = rest && tolower((unsigned char)*rest) == separator;
    rest = separated ? take_integer(rest + 1, min, max, &pair[1]) : NULL;
    return (rest && !*rest) ||
           fail_input(error, "--%s: \"%s\" is not %s with whole numbers from %d to %d",
                      option->name, text, option->argument, min, max);
}

bool option_choice(const Arguments *arguments, const Option *option, int *index, Error *error) {
    const char *text = option_value(arguments, option), *word = option->argument;
    if (!text)
        return true;
    for (*index = 0; *word; ++*index) {
        const size_t length = strcspn(word, "|");
        if (length == strlen(text) && strncasecmp(word, text, length) == 0)
            return true;
        word += length + (word[length] == '|');
    }
    return fail_input(error, "--%s: \"%s\" is not one of %s", option->name, text, option->argument);
}
