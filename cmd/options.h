// Options, described once for parsing and for --help, and the values that the user gave them.
#pragma once

#include "core/base/memory.h"

// An option is known by its address.
typedef struct {
    const char *name;     // without the dashes
    const char *argument; // its placeholder in the help; NULL for a flag
    const char *help;     // wrapped when printed
    char letter;          // the short form, or 0
} Option;

typedef struct {
    const Option *option;
    const char *value; // "" for a flag
} GivenOption;

typedef struct {
    LIST(GivenOption) options; // in the user's order, repeats included
    int operand_count;
    char *const *operands;
} Arguments;

extern const Option option_help, option_quiet, option_json, option_threads;

// `options` ends with NULL; --help is always known. argv[0] is skipped. Release the result with
// free(arguments->options.items), after a failure too.
bool options_parse(const Option *const *options, int argc, char **argv, Arguments *arguments,
                   Error *error);
void options_print_help(const Option *const *options);

// Prints words up to the right margin, given that `indent` columns of the first line are used.
void print_wrapped(const char *text, int indent);

// The last value given, or NULL.
const char *option_value(const Arguments *arguments, const Option *option);
bool option_given(const Arguments *arguments, const Option *option);

// These leave the result as it is if the option was not given. Bounds are inclusive.
bool option_integer(const Arguments *arguments, const Option *option, int min, int max, int *value,
                    Error *error);
bool option_number(const Arguments *arguments, const Option *option, double min, double max,
                   double *value, Error *error);
// Two integers around a separator, as in 1920x1080 or 3/8.
bool option_pair(const Arguments *arguments, const Option *option, char separator, int min, int max,
                 int pair[2], Error *error);
// The index of one of the words that the option's placeholder lists, as in "fast|small".
bool option_choice(const Arguments *arguments, const Option *option, int *index, Error *error);
