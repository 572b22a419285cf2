// Finds the command, reads its options and runs it.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cmd/command.h"
#include "cmd/process.h"
#include "core/os/parallel.h"
#include "core/os/thread_count.h"
#include "core/params/spelling.h"
#include "core/simd/isa.h"

// In the order of the help.
// clang-format off
#define COMMANDS(X) \
    X(render) \
    X(check) \
    X(init) \
    X(inspect) \
    X(effects) \
    X(schema) \
    X(verify) \
    X(sheet) \
    X(diff) \
    X(hash) \
    /* end */
// clang-format on

#define DECLARE(name) extern const Command command_##name;
#define ADDRESS(name) &command_##name,
COMMANDS(DECLARE)
static const Command *const commands[] = {COMMANDS(ADDRESS)};

static void print_overview(FILE *stream) {
    fputs("usage: sonarfx COMMAND [options]\n\n"
          "Renders game effects from a JSON scene to PNG frames, flipbooks and video.\n\n"
          "commands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\noptions:\n"
          "  --help    print this help; after a command, that command's help\n"
          "  --version print the version and the instruction set in use\n\n"
          "example:\n"
          "  sonarfx init ocean > sea.json && sonarfx render sea.json\n",
          stream);
}

static ExitCode print_help(const Command *command) {
    printf("usage: sonarfx %s%s%s [options]\n\n", command->name, *command->operands ? " " : "",
           command->operands);
    print_wrapped(command->details, 0);
    puts("\noptions:");
    options_print_help(command->options);
    printf("\nexample:\n  %s\n", command->example);
    return EXIT_DONE;
}

static bool check_operands(const Command *command, const Arguments *arguments, Error *error) {
    if (arguments->operand_count < command->min_operands)
        return fail_input(error, "%s needs %s", command->name, command->operands);
    if (arguments->operand_count > command->max_operands)
        return fail_input(error, "%s did not expect \"%s\"", command->name,
                          arguments->operands[command->max_operands]);
    return true;
}

static bool set_threads(const Arguments *arguments, Error *error) {
    int threads = 0;
    if (!option_integer(arguments, &option_threads, 1, MAX_THREADS, &threads, error))
        return false;
    parallel_set_threads(threads > 0 ? threads : thread_count_default());
    return true;
}

static ExitCode run_command(const Command *command, int argc, char **argv) {
    Error error;
    Arguments arguments;
    ExitCode code;
    const bool parsed = options_parse(command->options, argc, argv, &arguments, &error);
    if (parsed && option_given(&arguments, &option_help)) {
        code = print_help(command);
    } else if (parsed && check_operands(command, &arguments, &error) &&
               set_threads(&arguments, &error)) {
        code = command->run(&arguments);
    } else {
        code = print_error(&error);
        fprintf(stderr, "See \"sonarfx %s --help\".\n", command->name);
    }
    free(arguments.options.items);
    return code;
}

static ExitCode refuse_command(const char *name) {
    Spelling spelling = {.word = name};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        spelling_offer(&spelling, commands[i]->name);
    Error error;
    if (spelling.nearest)
        error_set(&error, ERROR_INPUT, "\"%s\" is not a command; did you mean \"%s\"?", name,
                  spelling.nearest);
    else
        error_set(&error, ERROR_INPUT, "\"%s\" is not a command; \"sonarfx --help\" lists them",
                  name);
    return print_error(&error);
}

static ExitCode dispatch(int argc, char **argv) {
    Error error;
    const char *isa = getenv("SONARFX_ISA");
    if (isa && *isa && !isa_force(isa, &error)) {
        error_prefix(&error, "SONARFX_ISA");
        return print_error(&error);
    }
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_INPUT;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("sonarfx %s (%s)\n", SONARFX_VERSION, isa_name(isa_current()));
        return EXIT_DONE;
    }
    const bool help = strcmp(argv[1], "help") == 0 || strcmp(argv[1], "--help") == 0 ||
                      strcmp(argv[1], "-h") == 0;
    if (help && argc == 2) {
        print_overview(stdout);
        return EXIT_DONE;
    }
    const char *name = argv[help ? 2 : 1];
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(name, commands[i]->name) == 0)
            return help ? print_help(commands[i]) : run_command(commands[i], argc - 1, argv + 1);
    return refuse_command(name);
}

int main(int argc, char **argv) {
    process_start();
    print_json_watch_memory();
    return process_finish(dispatch(argc, argv));
}
