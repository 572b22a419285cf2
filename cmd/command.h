// A command is one file that defines `const Command command_NAME`, and one line in main.c.
#pragma once

#include "cmd/options.h"
#include "cmd/print.h"

typedef struct {
    const char *name;
    const char *operands;           // for the usage line, such as "SCENE..."
    int min_operands, max_operands; // checked before `run`
    const char *summary;            // a few words for the list of commands
    const char *details;            // a paragraph for its own help; wrapped when printed
    const char *example;            // a whole command line; several are parted by "\n  "
    const Option *const *options;   // OPTIONS(...)

    // The thread count is already set, and standard output is checked afterwards.
    ExitCode (*run)(const Arguments *arguments);
} Command;

#define OPTIONS(...) ((const Option *const[]){__VA_ARGS__, NULL})
