// What commands tell the user: errors with their exit codes, notes, and results as JSON.
#pragma once

#include <cJSON.h>

#include "cmd/options.h"

typedef enum {
    EXIT_DONE,
    EXIT_DIFFERENT, // frames differ, or a sequence is incomplete
    EXIT_INPUT,
    EXIT_SYSTEM,
} ExitCode;

// Prints to standard error, and gives the exit code for the error's kind.
ExitCode print_error(const Error *error);

// A line on standard error, unless --quiet was given.
void print_note(const Arguments *arguments, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Makes cJSON's allocations watched. Called once, before any use of cJSON.
void print_json_watch_memory(void);

// Gives `json` as text to be released with free(), and deletes it. It fails if cJSON ever ran out
// of memory, so the calls that built the value need no checks: they all accept NULL.
char *json_finish(cJSON *json, Error *error);

// cJSON copies a file name's bytes as they are, and a JSON reader refuses what is not UTF-8.
void print_json_text(const char *text);

// Both of those steps.
bool print_json(cJSON *json, Error *error);

// For "%zu frame%s".
static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}
